#pragma once

#include <optional>
#include <vector>

#include "core/types.h"

// Eigen's decompositions are slow to compile, so they are instantiated once, behind these
// functions. Of a symmetric argument they read only the lower triangle.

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

// A lower factor of a positive semi-definite matrix, a hair inside the boundary; or else NaN.
Matrix covariance_factor(const Matrix& covariance);

// The shortest x that brings left * x nearest to `right`.
Matrix least_squares(const Matrix& left, const Matrix& right);

// As many columns as the matrix's rank, chosen to be far from collinear.
std::vector<Index> independent_columns(const Matrix& matrix);

}  // namespace cogtraj
