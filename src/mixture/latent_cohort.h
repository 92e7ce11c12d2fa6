#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/lanes.h"
#include "family/family.h"
#include "mixture/expansion.h"
#include "mixture/inputs.h"

namespace cogtraj::mixture {

// A cohort visit by visit, on the working scale, for models whose visits cannot be packed.
struct LatentCohort {
  LatentCohort(const Inputs& inputs, const Matrix& outcomes, TaskRunner& runner);

  // A block's slots: the weight and the membership predictors, and then these for each visit.
  static constexpr Index kGap = 0;     // the time since the last
  static constexpr Index kDesign = 1;  // the random, class-specific and shared columns
  // From `first_score` on, a visit has these for each outcome. Only a Gaussian one has a value.
  static constexpr Index kPresent = 0, kInterval = 1, kValue = 2, kPerScore = 3;

  using Codes = std::array<int, kLanes>;
  struct Block {
    Index visits = 0;
    LaneArray slots;
    // Each visit's level of the residual variance, and its scores outcome after outcome.
    std::vector<Codes> levels, codes;
    std::vector<int> intervals;  // how many each outcome has
  };

  const Design& design;
  // Nothing for a Gaussian outcome.
  std::vector<std::optional<family::Scores>> scores;
  Index first_visit, first_score, per_visit;
  std::vector<Block> blocks;
  bool has_intervals = false;
};

// Some people of a block, side by side.
template <class P>
struct VisitPack {
  COGTRAJ_INLINE P gap(Index v) const { return visit(v)[LatentCohort::kGap]; }
  COGTRAJ_INLINE ConstSlots<P> columns(Index v) const {
    return visit(v).from(LatentCohort::kDesign);
  }
  COGTRAJ_INLINE ConstSlots<P> score(Index m, Index v) const {
    return visit(v).from(first_score + m * LatentCohort::kPerScore);
  }
  COGTRAJ_INLINE ConstSlots<P> visit(Index v) const { return slots.from(v * per_visit); }
  // Among so many outcomes from the first on.
  COGTRAJ_INLINE int count_with_intervals(Index first, Index count) const {
    int found = 0;
    for (Index m = first; m < first + count; ++m) found += intervals[m] > 0 ? 1 : 0;
    return found;
  }
  COGTRAJ_INLINE bool has_intervals(Index first, Index count) const {
    return count_with_intervals(first, count) > 0;
  }

  ConstSlots<P> slots;
  Index visits, first_score, per_visit;
  const int* intervals;
};

}  // namespace cogtraj::mixture
