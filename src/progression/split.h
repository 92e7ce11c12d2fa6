#pragma once

#include "core/quadrature.h"
#include "progression/curves/curve.h"

namespace cogtraj::progression {

// In the separable case an outcome's residuals at x are gaps - loading * x - growth(x) * heights,
// where the gaps are the scores less their fixed level and the heights are the curve at x = 0. A
// few products of those series under A^-1 then stand in for the visits.
template <class P>
struct Split {
  P gap_square, gap_evidence, height_square, height_evidence, cross;
  P information, loading, growth_rate;

  COGTRAJ_INLINE P growth(const P& x) const { return bounded_exp(growth_rate * x); }

  // ones' A^-1 residuals, given g = growth(x).
  COGTRAJ_INLINE P evidence(const P& x, const P& g) const {
    return gap_evidence - g * height_evidence - x * (loading * information);
  }

  // residuals' A^-1 residuals.
  COGTRAJ_INLINE P square(const P& x, const P& g) const {
    return gap_square + g * (g * height_square - 2.0 * cross) -
           x * loading * (gap_evidence - g * height_evidence + evidence(x, g));
  }
};

// A Split's growth at each node of a sweep in turn. Those form a geometric series, which saves an
// exponential for each, unless they reach the bound on it.
template <class P>
class SweptGrowth {
 public:
  SweptGrowth() = default;
  COGTRAJ_INLINE SweptGrowth(const Split<P>& split, const Sweep<P>& sweep)
      : rate_(split.growth_rate),
        next_(split.growth(sweep.first)),
        ratio_(exp(rate_ * sweep.step)),
        bounded_(
            any_negative(kLargestExponent - abs(rate_) * max(abs(sweep.first), abs(sweep.end)))) {}

  COGTRAJ_INLINE P at(const P& x) {
    if (bounded_) return bounded_exp(rate_ * x);
    const P growth = next_;
    next_ *= ratio_;
    return growth;
  }

 private:
  P rate_ = 0.0, next_ = 0.0, ratio_ = 0.0;
  bool bounded_ = false;
};

// Posterior means of products of x, an outcome's growth g and its whole random level u. In the
// separable case they stand in for the nodes.
template <class P>
struct Moments {
  P u = 0.0, g = 0.0, uu = 0.0, ug = 0.0, gg = 0.0, xg = 0.0, xug = 0.0, xgg = 0.0;

  COGTRAJ_INLINE void add(const P& weight, const P& x, const P& level, const P& growth) {
    const P weighted_g = weight * growth;
    u += weight * level;
    g += weighted_g;
    uu += weight * level * level;
    ug += weighted_g * level;
    gg += weighted_g * growth;
    xg += weighted_g * x;
    xug += weighted_g * x * level;
    xgg += weighted_g * x * growth;
  }
};

}  // namespace cogtraj::progression
