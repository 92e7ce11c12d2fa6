#pragma once

#include <memory>
#include <vector>

#include "core/lanes.h"
#include "core/simd.h"
#include "core/task_runner.h"
#include "mixture/design.h"
#include "mixture/parameters.h"
#include "mixture/scaling.h"

namespace cogtraj::mixture {

// Narrower spans are widened to this, so that one unrolled kernel serves the usual models.
constexpr Index kUsualSpan = 3;
constexpr Index kWidestSpan = 32;

// The visits of a block of people that have one residual variance, rotated into at most as many
// rows as the basis has columns. Its slots are the number of visits, the sum of squares that no
// basis column explains, the span's cross-products, and then each row: its outcome, and its basis
// columns from the diagonal on.
struct Segment {
  static constexpr Index kVisits = 0;
  static constexpr Index kLeftover = 1;
  static constexpr Index kGram = 2;

  Index level;
  Index rows;
  Index first_slot;
};

// kLanes people. Its slots are the weight, the membership predictors and the multipliers.
struct Block {
  static constexpr Index kWeight = 0;
  static constexpr Index kPredictors = 1;

  Index first_slot;
  std::vector<Segment> segments;
};

// A cohort's events, and how a point gives their hazards.
struct PackedEvents {
  survival::HazardScaling scaling;
  survival::Episodes episodes;
};

// All that the likelihood needs of a cohort, on the working scale. A slot holds one number for each
// person of a block. Lanes past the last person have no visits and no weight.
struct PackedCohort {
  Index people;
  Index span;
  Index basis;
  std::vector<Index> first_multiple;
  std::vector<Block> blocks;
  LaneArray slots;
  std::shared_ptr<const PackedEvents> events;

  // The coefficients of the multipliers are origin + shared_map * shared.
  Vector origin;
  Matrix shared_map;
  // From a class's mean, and from the span's raw columns, to coefficients of the working span.
  Matrix mean_map;
  Matrix span_root;

  Index block_count() const { return static_cast<Index>(blocks.size()); }
};

PackedCohort pack_cohort(const Design& design, const Vector& outcome, const Shape& shape,
                         const Scaling& scaling, std::shared_ptr<const PackedEvents> events,
                         TaskRunner& runner);

}  // namespace cogtraj::mixture
