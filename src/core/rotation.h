#pragma once

#include "core/task_runner.h"
#include "core/types.h"

namespace cogtraj {

// Rotates the rows of `matrix`, in place, until it is upper triangular in its first `columns`
// columns. Cross-products of columns do not change.
void triangularise(Eigen::Ref<Matrix> matrix, Index columns);

// The upper triangular R, with a positive diagonal, whose R'R is the mean cross-product of the
// chosen columns of `design` followed by the columns of `extra`. It never forms that product, so it
// stays accurate for a raw calendar year and its square.
Matrix mean_square_root(const MatrixView& design, const IntVectorView& columns,
                        const MatrixView& extra, TaskRunner& runner);

}  // namespace cogtraj
