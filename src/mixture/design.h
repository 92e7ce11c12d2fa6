#pragma once

#include <optional>

#include "core/cohort.h"
#include "core/types.h"
#include "survival/episodes.h"

namespace cogtraj::mixture {

// A cohort's predictors on the user's scale.
struct Design {
  CohortLayout layout;
  MatrixView fixed;
  IntVectorView columns;  // of `fixed`: those that differ by class, then the shared ones
  // The columns through which classes and people differ: the random effects, then whichever
  // class-specific columns are not among them.
  MatrixView span;
  IntVectorView own_in_span;
  IntVectorView level;  // each visit's residual variance
  MatrixView membership;
  VectorView weights;
  // A column for each outcome, with NaN where it is missing. Empty for people who are to be drawn.
  MatrixView scores;
  VectorView times;  // empty unless there is serial correlation
  // Without it, the likelihood is of the scores alone.
  std::optional<survival::FollowUp> follow_up;
};

}  // namespace cogtraj::mixture
