#pragma once

#include "core/leapfrog.h"

namespace cogtraj {

// Tunes a Leapfrog's step size and metric over a fixed number of iterations, and then leaves it be.
class WarmUp {
 public:
  enum class Target {
    kFixed,
    // A conditional density within a Gibbs sampler. The variance of the draws overstates its own,
    // so the metric comes from the forces alone.
    kChanging
  };

  WarmUp(int iterations, double acceptance, Target target, Index dimension);

  // Call after each iteration. Returns whether the metric changed.
  bool learn(const PhasePoint& point, double acceptance, Leapfrog& dynamics);

 private:
  bool ends_window() const;
  Matrix better_root(const Matrix& root) const;

  int iterations_;
  double acceptance_;
  Target target_;
  int done_ = 0;
  // The present window, a column per iteration.
  Index filled_ = 0;
  Matrix positions_;
  Matrix forces_;
};

}  // namespace cogtraj
