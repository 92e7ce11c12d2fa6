#pragma once

#include "core/task_runner.h"
#include "membership/model.h"

namespace cogtraj::membership {

// The rows to predict, each a mixture of the profiles.
struct Mixtures {
  MatrixView weights;   // a row per draw, and a column per profile within owner
  IntVectorView owner;  // by row, from 0
};

// Each result has a row per row. Its last two columns are the limits of a central interval with
// probability `level`, and those before them are posterior means. A level of zero skips the
// interval.

// A mean for each state, and the interval for `state`.
Matrix state_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    const MatrixView& terms, Index state, double level, TaskRunner& runner);

// The probability of being alive at `times`, given that at `given`. Both count from the origin.
Matrix survival_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                       const VectorView& times, const VectorView& given, double level,
                       TaskRunner& runner);

// A row per column of `values`.
Matrix column_intervals(const MatrixView& values, double level, TaskRunner& runner);

}  // namespace cogtraj::membership
