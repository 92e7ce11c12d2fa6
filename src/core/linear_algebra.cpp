#include "core/linear_algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace cogtraj {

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

Matrix invert_regularised(const Matrix& symmetric, double floor) {
  const Vector size = symmetric.diagonal().cwiseAbs();
  const double least = size.maxCoeff() > 0 ? size.maxCoeff() * floor : 1.0;
  const Vector scale = size.cwiseMax(least).cwiseSqrt().cwiseInverse();
  const Spectrum parts = spectrum(scale.asDiagonal() * symmetric * scale.asDiagonal());
  const Vector shrink = parts.values.cwiseAbs().cwiseMax(floor).cwiseSqrt().cwiseInverse();
  const Matrix root = scale.asDiagonal() * parts.vectors * shrink.asDiagonal();
  return root * root.transpose();
}

}  // namespace cogtraj
