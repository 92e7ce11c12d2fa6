#pragma once

#include <algorithm>

#include "core/cross_product.h"
#include "likelihood/person_model.h"

namespace cogtraj::likelihood {

constexpr Index kBlocksPerTile = 16;

// The evaluation of a model whose `rows(first, last)` gives a row for each lane of those blocks. A
// row starts with the `size` scores and the log-likelihood, all weighted.
template <class Rows>
Evaluation sum_person_rows(Index blocks, Index per_tile, Index size, bool with_score_products,
                           TaskRunner& runner, const Rows& rows) {
  // The totals of the scores and of the value are the last column, after any products.
  const Matrix sums =
      runner.sum_ranges(blocks, std::max(per_tile, blocks / 32), [&](Index first, Index last) {
        Matrix total = Matrix::Zero(size + 1, with_score_products ? size + 1 : 1);
        for (Index tile = first; tile < last; tile += per_tile) {
          runner.checkpoint();
          const Matrix people = rows(tile, std::min(tile + per_tile, last));
          total.rightCols(1) += people.leftCols(size + 1).colwise().sum().transpose();
          if (with_score_products) add_cross_product(people.leftCols(size), total);
        }
        return total;
      });
  Evaluation result{sums(size, sums.cols() - 1), sums.rightCols(1).topRows(size), {}};
  if (with_score_products) {
    result.score_products = sums.topLeftCorner(size, size).selfadjointView<Eigen::Lower>();
  }
  return result;
}

}  // namespace cogtraj::likelihood
