#pragma once

#include "core/cohort.h"
#include "core/task_runner.h"
#include "core/types.h"

namespace cogtraj::mixture {

// What the error of a prediction in one class depends on, on the working scale.
struct ErrorSources {
  MatrixView effects_map;  // from the design's random effects to the working ones
  MatrixView uncertainty;  // each person's packed covariance of the random effects
  VectorView precision;    // each visit's residual precision, or zero if it has no score
  MatrixView fixed_root;   // times its transpose, the covariance of the fixed effects
};

// The variance of the error in each visit's predicted path (Henderson's formula). A wrong mean
// counts for less than it would alone, since a person's own scores make up for part of it.
Vector path_variances(const CohortLayout& layout, const MatrixView& fixed, const MatrixView& random,
                      const ErrorSources& sources, TaskRunner& runner);

// The slopes of each visit's mean over all classes. In turn they are its fixed design, that design
// times `own_map` at each class's weight, and its membership predictors at each later class's
// derivative in its log odds.
struct MeanSlopes {
  MatrixView fixed;
  MatrixView own_map;
  MatrixView weights;
  MatrixView predictors;
  MatrixView logit_slopes;
};

// The variance of those means, if `root` times its transpose is the covariance that goes with them.
Vector population_variances(const MeanSlopes& slopes, const MatrixView& root, TaskRunner& runner);

// For the mixture of normals in each row: its SD, and its quantiles at -z and z normal deviates.
Matrix mixture_intervals(const MatrixView& weights, const MatrixView& means, const MatrixView& sds,
                         double z, TaskRunner& runner);

}  // namespace cogtraj::mixture
