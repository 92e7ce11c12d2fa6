#pragma once

#include <optional>

#include "core/types.h"

// Eigen's decompositions are slow to compile, so they are instantiated once, behind these functions.
// Each reads only the lower triangle of its symmetric argument.

namespace cogtraj {

// The lower Cholesky factor, or nothing if the matrix is not positive definite.
std::optional<Matrix> cholesky(const Matrix& symmetric);

// Solves (factor * factor') x = right.
Matrix cholesky_solve(const Matrix& factor, const Matrix& right);

// The inverse, or nothing if the matrix is not positive definite.
std::optional<Matrix> invert_positive(const Matrix& symmetric);

struct Spectrum {
  Vector values;  // ascending
  Matrix vectors;
};
Spectrum spectrum(const Matrix& symmetric);

// A positive definite inverse of any finite symmetric matrix: after scaling to a unit diagonal, each
// eigenvalue is replaced by its size, or by `floor` if that is larger.
Matrix invert_regularised(const Matrix& symmetric, double floor = 1e-8);

}  // namespace cogtraj
