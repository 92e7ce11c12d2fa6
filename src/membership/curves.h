#pragma once

#include "core/cohort.h"
#include "core/task_runner.h"
#include "membership/model.h"

namespace cogtraj::membership {

// The rows to predict, each a mixture of the profiles at the end of a path of visits. Without
// persistence, a path is that row's visit alone.
struct Mixtures {
  MatrixView weights;   // a row per draw, and a column per profile within owner
  MatrixView spread;    // a row per draw, and a column per owner: see follow_path()
  IntVectorView owner;  // by row, from 0
  Index item;
  CohortLayout paths;
  IntVectorView first_state;  // by row, or -1 if it is not known
  MatrixView terms;           // by visit
  VectorView times;           // by visit
};

// A row per row: the posterior mean probability of each state, and then the limits
// of a central interval for one `column` of those. A `level` of zero skips the interval.
Matrix mixed_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    Index column, double level, TaskRunner& runner);

// A row per row and a column per draw, of the probability of one state.
Matrix drawn_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    Index state, TaskRunner& runner);

// For each column of `profiles`, a column that has each state's probability at every row of
// `terms`.
Matrix state_probabilities(const Item& item, const MatrixView& terms, const MatrixView& profiles);

// A row per column of `values`.
Matrix column_intervals(const MatrixView& values, double level, TaskRunner& runner);

}  // namespace cogtraj::membership
