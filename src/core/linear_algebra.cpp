#include "core/linear_algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <cmath>

namespace cogtraj {

namespace {

Eigen::CompleteOrthogonalDecomposition<Matrix> decompose(const Matrix& matrix) {
  Eigen::CompleteOrthogonalDecomposition<Matrix> parts(matrix.rows(), matrix.cols());
  parts.setThreshold(1e-9).compute(matrix);
  return parts;
}

}  // namespace

std::optional<Matrix> cholesky(const Matrix& symmetric) {
  const Eigen::LLT<Matrix> decomposition(symmetric);
  if (decomposition.info() != Eigen::Success) return std::nullopt;
  Matrix factor = decomposition.matrixL();
  // Eigen reports success on NaN.
  if (!factor.allFinite()) return std::nullopt;
  return factor;
}

Matrix cholesky_solve(const Matrix& factor, const Matrix& right) {
  const Matrix half = factor.triangularView<Eigen::Lower>().solve(right);
  return factor.transpose().triangularView<Eigen::Upper>().solve(half);
}

std::optional<Matrix> invert_positive(const Matrix& symmetric) {
  const std::optional<Matrix> factor = cholesky(symmetric);
  if (!factor) return std::nullopt;
  return cholesky_solve(*factor, Matrix::Identity(symmetric.rows(), symmetric.cols()));
}

Spectrum spectrum(const Matrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(symmetric);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Matrix covariance_factor(const Matrix& covariance) {
  // Rounding can leave a singular matrix outside the boundary, by more if it was badly scaled.
  for (const double margin : {1e-12, 1e-9, 1e-6}) {
    Matrix inside = covariance;
    inside.diagonal().array() += margin * covariance.trace() + 1e-14;
    if (std::optional<Matrix> factor = cholesky(inside)) return *factor;
  }
  return Matrix::Constant(covariance.rows(), covariance.cols(), std::nan(""));
}

Matrix least_squares(const Matrix& left, const Matrix& right) {
  if (left.cols() == 0) return Matrix::Zero(0, right.cols());
  return decompose(left).solve(right);
}

std::vector<Index> independent_columns(const Matrix& matrix) {
  const auto parts = decompose(matrix);
  const int* const first = parts.colsPermutation().indices().data();
  return {first, first + parts.rank()};
}

}  // namespace cogtraj
