#include "core/rotation.h"

#include <algorithm>
#include <cmath>

namespace cogtraj {

namespace {

// Stands for any rows that have its cross-product, so that adding two stacks their rows.
struct Triangle {
  Matrix upper;

  void operator+=(const Triangle& other) {
    Matrix both(2 * upper.rows(), upper.cols());
    both.topRows(upper.rows()) = upper;
    both.bottomRows(upper.rows()) = other.upper;
    triangularise(both, both.cols());
    upper = both.topRows(upper.rows());
  }
};

}  // namespace

void triangularise(Eigen::Ref<Matrix> matrix, Index columns) {
  for (Index j = 0; j < std::min(columns, matrix.rows() - 1); ++j) {
    const Index length = matrix.rows() - j;
    auto mirror = matrix.col(j).tail(length);
    const double pivot = -std::copysign(mirror.norm(), mirror[0]);
    if (std::abs(pivot) > 1e-140) {
      mirror[0] -= pivot;
      const double gain = 1 / (pivot * mirror[0]);
      for (Index later = j + 1; later < matrix.cols(); ++later) {
        auto column = matrix.col(later).tail(length);
        column += gain * mirror.dot(column) * mirror;
      }
    }
    mirror.setZero();
    mirror[0] = pivot;
  }
}

Matrix mean_square_root(const MatrixView& design, const IntVectorView& columns,
                        const MatrixView& extra, TaskRunner& runner) {
  const Index width = columns.size() + extra.cols();
  const Index batch = std::max<Index>(128, 2 * width);
  // Each task holds a whole triangle, so a large design gets larger tasks.
  const Index rows_per_task = std::max(8 * batch, design.rows() / 16);
  const Triangle all = runner.sum_ranges(design.rows(), rows_per_task, [&](Index begin, Index end) {
    Matrix stack = Matrix::Zero(width + batch, width);
    for (Index first = begin; first < end; first += batch) {
      runner.checkpoint();
      const Index rows = std::min(batch, end - first);
      for (Index j = 0; j < columns.size(); ++j) {
        stack.col(j).segment(width, rows) = design.col(columns[j]).segment(first, rows);
      }
      stack.block(width, columns.size(), rows, extra.cols()) = extra.middleRows(first, rows);
      triangularise(stack.topRows(width + rows), width);
    }
    return Triangle{stack.topRows(width)};
  });
  Matrix root = all.upper / std::sqrt(static_cast<double>(design.rows()));
  for (Index j = 0; j < width; ++j) root.row(j) *= std::copysign(1.0, root(j, j));
  return root;
}

}  // namespace cogtraj
