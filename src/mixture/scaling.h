#pragma once

#include <optional>

#include "family/family.h"
#include "mixture/parameters.h"

namespace cogtraj::mixture {

// Links the user's scale to the working one, where every design is orthonormal and the outcome is
// its least-squares residual over its SD. Each design is its working version times a root, which is
// upper triangular; the inverses are those of the roots.
struct Scaling {
  double outcome;
  Vector least_squares;
  Matrix fixed_root, fixed_inverse;
  Matrix span_root, span_inverse;
  Matrix membership_root, membership_inverse;
  // Nothing for Gaussian scores.
  std::optional<family::Family> family;
  std::optional<survival::HazardScaling> hazards;
};

// Estimates are laid out like a point, on the user's scale: variances and covariances stand in
// place of factors, and ratios to the first class's covariance in place of scales.
Vector to_estimates(const Shape& shape, const Scaling& scaling, const Vector& point);
Vector to_point(const Shape& shape, const Scaling& scaling, const Vector& estimates);

// Turns working random effects into the user's.
Matrix effects_to_user(const Shape& shape, const Scaling& scaling);

}  // namespace cogtraj::mixture
