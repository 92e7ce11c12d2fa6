#pragma once

#include <memory>
#include <vector>

#include "core/pack.h"
#include "family/link.h"

// A family makes each score a point or an interval on a latent normal scale. See R/family-*.R.

namespace cogtraj::family {

struct Family {
  // False for a Gaussian score, whose limits then serve forecasts alone.
  bool latent;
  std::shared_ptr<const Link> link;
  // The link's first coordinates.
  Vector start;
  // The possible scores, if each is an interval that reaches halfway to its neighbours.
  Vector values;
  // Scores and forecasts stay within these. If it `censors`, a score at one means there or beyond.
  double lower, upper;
  bool censors;
  // About the latent scale's mean and standard deviation over all visits.
  double centre, sd;

  bool has_few_states() const { return values.size() > 0 && values.size() < 6; }
  Vector cuts() const {
    return 0.5 * (values.head(values.size() - 1) + values.tail(values.size() - 1));
  }
};

// The open end of an interval.
constexpr double kOpen = 1e30;

// Where each distinct score is on the latent scale, with derivatives in the link's coordinates.
// A point is at `lower`, and has the log of its Jacobian in place of an upper limit.
struct Limits {
  Vector lower, upper;
  Matrix lower_derivatives, upper_derivatives;

  // From derivatives in a pack of scores' limits, calls `add(j, derivative)` for each coordinate.
  template <class P, class Codes, class Add>
  COGTRAJ_INLINE void chain(const Codes& codes, const P& on_lower, const P& on_upper,
                            const Add& add) const {
    const Index count = lower_derivatives.rows();
    for (Index j = 0; j < count; ++j) {
      add(j, on_lower * gather<P>(&lower_derivatives(j, 0), codes, count) +
                 on_upper * gather<P>(&upper_derivatives(j, 0), codes, count));
    }
  }
};

// One outcome's scores, by their distinct values.
class Scores {
 public:
  static constexpr Index kMissing = -1;

  // A missing score is NaN.
  Scores(const Family& family, const Vector& scores);

  Index code(Index row) const { return codes_[row]; }
  bool is_interval(Index code) const { return ends_[code].lower != ends_[code].upper; }

  // On the scale (latent - origin) / unit.
  Limits limits(const Vector& coordinates, double origin = 0, double unit = 1) const;

  // A latent point for each score, for starting values from a Gaussian model.
  Vector stand_ins(const Vector& coordinates) const;

 private:
  // Positions in `places_`, or beyond either end for an open one.
  struct Ends {
    Index lower, upper;
  };

  const Family& family_;
  // The scores at which the link is read.
  Vector places_;
  std::vector<Ends> ends_;
  std::vector<Index> codes_;
};

}  // namespace cogtraj::family
