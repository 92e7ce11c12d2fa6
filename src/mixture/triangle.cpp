#include "mixture/triangle.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::mixture {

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
  Matrix stack = Matrix::Zero(width + batch, width);
  for (Index first = 0; first < design.rows(); first += batch) {
    runner.checkpoint();
    const Index rows = std::min(batch, design.rows() - first);
    for (Index j = 0; j < columns.size(); ++j) {
      stack.col(j).segment(width, rows) = design.col(columns[j]).segment(first, rows);
    }
    stack.block(width, columns.size(), rows, extra.cols()) = extra.middleRows(first, rows);
    triangularise(stack.topRows(width + rows), width);
  }
  Matrix root = stack.topRows(width) / std::sqrt(static_cast<double>(design.rows()));
  for (Index j = 0; j < width; ++j) root.row(j) *= std::copysign(1.0, root(j, j));
  return root;
}

}  // namespace cogtraj::mixture
