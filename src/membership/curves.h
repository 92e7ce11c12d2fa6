#pragma once

#include "core/task_runner.h"
#include "membership/model.h"

namespace cogtraj::membership {

// The rows to predict, each a mixture of the profiles.
struct Mixtures {
  MatrixView weights;   // a row per draw, and a column per profile within owner
  IntVectorView owner;  // by row, from 0
  MatrixView at;        // by row: the trajectory's terms
  Index item;
  // By row, or empty: the state last seen (or -1), how long before, and the terms then.
  IntVectorView last_state;
  VectorView spacing;
  MatrixView last_at;
};

// A row per row: the posterior mean probability of each state, and then the limits
// of a central interval for one `column` of those. A `level` of zero skips the interval.
Matrix mixed_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    Index column, double level, TaskRunner& runner);

// For each column of `profiles`, a column that has each state's probability at every row of
// `terms`.
Matrix state_probabilities(const Item& item, const MatrixView& terms, const MatrixView& profiles);

// A row per column of `values`.
Matrix column_intervals(const MatrixView& values, double level, TaskRunner& runner);

}  // namespace cogtraj::membership
