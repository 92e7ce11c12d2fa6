#pragma once

#include <vector>

#include "core/lanes.h"
#include "family/family.h"
#include "mixture/inputs.h"

namespace cogtraj::mixture {

// A cohort visit by visit, on the working scale, for scores that are not Gaussian.
struct LatentCohort {
  LatentCohort(const Inputs& inputs, const Vector& outcome, TaskRunner& runner);

  // A block's slots: the weight and the membership predictors, and then these for each visit.
  static constexpr Index kPresent = 0;
  static constexpr Index kInterval = 1;
  static constexpr Index kOffset = 2;  // the least-squares fit
  static constexpr Index kDesign = 3;  // the class-specific, shared and random columns

  struct Block {
    Index visits = 0;
    bool has_intervals = false;
    LaneArray slots;
  };

  const Design& design;
  family::Scores scores;
  Index first_visit, per_visit;
  std::vector<Block> blocks;
};

}  // namespace cogtraj::mixture
