#pragma once

#include "core/leapfrog.h"
#include "core/warm_up.h"

namespace cogtraj {

struct NoUTurnSettings {
  int warm_up = 300;
  double acceptance = 0.8;
  int max_depth = 8;
};

// Hoffman and Gelman's no-U-turn sampler, in its multinomial form. It tunes itself during the first
// `warm_up` calls of advance().
class NoUTurnSampler {
 public:
  NoUTurnSampler(Leapfrog dynamics, const Vector& start, const NoUTurnSettings& settings);

  Transition advance(RandomStream& random);
  const PhasePoint& point() const { return point_; }
  double step_size() const { return dynamics_.step_size(); }

 private:
  Leapfrog dynamics_;
  WarmUp warm_up_;
  PhasePoint point_;
  int max_depth_;
};

}  // namespace cogtraj
