#pragma once

#include "core/aligned_array.h"
#include "core/simd.h"

namespace cogtraj {

// Evenly spaced nodes, of which none is past `end`.
template <class P>
struct Sweep {
  P first, step, end;
};

// Integrates exp(-(x^2 + misfit(x)) / 2) over the real line, for a different misfit >= 0 in each
// lane. A factor that can be above one must first be divided by its largest value.
//
// The trapezoid rule converges geometrically on a smooth integrand that vanishes at both ends, and
// unlike a Gauss-Hermite rule it assumes neither symmetry nor one mode. So the grid closes in on
// the range that holds the mass, and is then halved until its odd and even nodes agree.
template <class P>
class NormalQuadrature {
 public:
  // `agreement` is the relative gap allowed between the two half grids. The whole grid's error is
  // about its square for an analytic integrand.
  COGTRAJ_INLINE explicit NormalQuadrature(double agreement)
      : agreement_(agreement), heights_(kFirstCount), weights_(kFirstCount) {}

  // For an integral that is one term of a sum: the log height of the highest term, beside which a
  // far lower one needs less accuracy.
  P rival = -1e300;

  template <class Misfit>
  COGTRAJ_INLINE void integrate(const Misfit& misfit, Index least_count = 0) {
    integrate_sweeps([&](const Sweep<P>& /*nodes*/) COGTRAJ_KERNEL { return misfit; }, least_count);
  }

  // The same, where `start(sweep)` gives a misfit that is then called at those nodes in turn.
  template <class Start>
  COGTRAJ_INLINE void integrate_sweeps(const Start& start, Index least_count) {
    lower_ = -kFirstReach;
    step_ = 2 * kFirstReach / (kFirstCount - 1);
    count_ = kFirstCount;
    Index stride = 1;
    for (int moves = 0;;) {
      // After a halving, only the odd nodes are new.
      const auto misfit = start(sweep(stride));
      for (Index i = stride - 1; i < count_; i += stride) {
        const P x = node(i);
        heights_[i] = -0.5 * (x * x + misfit(x));
      }
      top_ = heights_[0];
      for (Index i = 1; i < count_; ++i) top_ = max(top_, heights_[i]);
      if ((stride == 1 || sharp_) && moves < kMostMoves && move_to_mass()) {
        ++moves;
        stride = 1;
        continue;
      }
      resolved_ = weigh() && !sharp_;
      if ((resolved_ && count_ >= least_count) || count_ >= kMostCount) return;
      halve();
      stride = 2;
    }
  }

  COGTRAJ_INLINE Index count() const { return count_; }
  COGTRAJ_INLINE P node(Index i) const { return lower_ + step_ * static_cast<double>(i); }
  COGTRAJ_INLINE Sweep<P> sweep(Index stride = 1) const {
    return {node(stride - 1), step_ * static_cast<double>(stride), node(count_ - 1)};
  }
  // Each node's share of the integral.
  COGTRAJ_INLINE P weight(Index i) const { return weights_[i] * inverse_total_; }
  COGTRAJ_INLINE P log_integral() const { return top_ + log(step_ / inverse_total_); }
  COGTRAJ_INLINE P top() const { return top_; }
  // False if the finest grid was still too coarse for some lane.
  COGTRAJ_INLINE bool resolved() const { return resolved_; }

 private:
  static constexpr Index kFirstCount = 33;
  static constexpr Index kMostCount = 2049;
  static constexpr int kMostMoves = 24;
  static constexpr double kFirstReach = 8;
  // The integrand is ignored where its log is this far below the top.
  static constexpr double kDepth = 18;
  // A peak counts as sharp if this much of its log height could hide between the nodes.
  static constexpr double kSharp = 4;

  // Returns false, and stays, if the grid fits the mass in every lane or must be halved first.
  COGTRAJ_INLINE bool move_to_mass() {
    const Index end = count_ - 1;
    const P width = static_cast<double>(end);
    const P floor = max(top_, rival) - kDepth;
    P first = width;
    P last = 0.0;
    P sharpest = 0.0;
    for (Index i = 1; i < end; ++i) {
      // A local maximum may stand for a narrow peak between the nodes.
      const P up = heights_[i] - heights_[i - 1];
      const P fall = heights_[i] - heights_[i + 1];
      const P hidden = select(min(up, fall), P(0.0), 0.25 * (up + fall));
      const P margin = heights_[i] + hidden - floor;
      sharpest = select(margin, sharpest, max(sharpest, hidden));
      first = select(margin, first, min(first, P(static_cast<double>(i - 1))));
      last = select(margin, last, P(static_cast<double>(i + 1)));
    }
    // With no mass that matters, the grid stays.
    const P empty = last - 0.5;
    first = select(empty, P(0.0), first);
    last = select(empty, width, last);
    // A wider grid could step over a sharp peak, so a finer one must show its height first.
    const P bluntness = kSharp - sharpest;
    const P cut_off = max(heights_[0], heights_[end]) - floor;
    sharp_ = any_negative(bluntness);
    if (any_negative(max(-cut_off, bluntness))) return false;

    // Both ends move out together: a higher peak may lie just past the end that looks closed.
    const P open = max(cut_off, min(bluntness, max(rise(0, 1), rise(end, end - 1))));
    first = select(open, first, -0.5 * width);
    last = select(open, last, 1.5 * width);

    const P slack = last - first - 0.6 * width;
    if (!any_negative(min(slack, -open))) return false;
    lower_ += first * step_;
    step_ *= (last - first) * (1.0 / (kFirstCount - 1));
    count_ = kFirstCount;
    return true;
  }

  // Positive where the integrand rises toward an end, and the normal density leaves it room to
  // matter.
  COGTRAJ_INLINE P rise(Index end, Index inner) const {
    const P x = node(end);
    return min(heights_[end] - heights_[inner], -0.5 * x * x - (max(top_, rival) - kDepth));
  }

  // Returns whether the two half grids agree. Their means are compared as well as their sums, since
  // either can agree by the luck of where the nodes fall.
  COGTRAJ_INLINE bool weigh() {
    P total = 0.0, gap = 0.0, moment = 0.0, moment_gap = 0.0, square = 0.0;
    for (Index i = 0; i < count_; ++i) {
      const P depth = heights_[i] - top_;
      const P weight = select(depth + 2 * kDepth, P(0.0), exp(depth));
      const double position = static_cast<double>(i);
      const double sign = i % 2 == 0 ? 1 : -1;
      weights_[i] = weight;
      total += weight;
      gap += sign * weight;
      moment += position * weight;
      moment_gap += sign * position * weight;
      square += position * position * weight;
    }
    inverse_total_ = 1.0 / total;
    const P mean = moment * inverse_total_;
    const P variance = max(square * inverse_total_ - mean * mean, P(1.0));
    const P tilt = moment_gap - mean * gap;
    const P allowed = agreement_ * total * exp(min(0.5 * max(rival - top_, P(0.0)), P(20.0)));
    return !any_negative(allowed * allowed - gap * gap - 0.1 * tilt * tilt / variance);
  }

  COGTRAJ_INLINE void halve() {
    const Index doubled = 2 * count_ - 1;
    if (static_cast<Index>(heights_.size()) < doubled) {
      heights_.resize(doubled);
      weights_.resize(doubled);
    }
    for (Index i = count_ - 1; i > 0; --i) heights_[2 * i] = heights_[i];
    count_ = doubled;
    step_ *= 0.5;
  }

  double agreement_;
  AlignedArray<P> heights_;
  AlignedArray<P> weights_;
  P lower_ = 0.0, step_ = 0.0, top_ = 0.0, inverse_total_ = 0.0;
  Index count_ = 0;
  // Whether a peak that may matter is still too narrow for the grid to show its height.
  bool sharp_ = false;
  bool resolved_ = false;
};

}  // namespace cogtraj
