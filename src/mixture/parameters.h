#pragma once

#include <vector>

#include "core/packed_triangle.h"
#include "core/types.h"

namespace cogtraj::mixture {

enum class Covariance { kClass, kProportional, kShared };

// The size and form of a model, and where each kind of parameter starts in a flat vector.
struct Shape {
  Index classes;
  Index shared;      // coefficients common to all classes
  Index own;         // coefficients of each class
  Index effects;     // random effects
  Index levels;      // residual variances of each class
  Index predictors;  // of class membership; the first is the intercept
  Covariance covariance;
  bool class_residual;

  Index factors() const { return covariance == Covariance::kClass ? classes : 1; }
  Index scales() const { return covariance == Covariance::kProportional ? classes : 0; }
  Index residuals() const { return class_residual ? classes : 1; }

  // Classes that share a parameter get the same position.
  Index mean_at(Index k) const { return shared + k * own; }
  Index factor_at(Index k) const {
    return mean_at(classes) + (k % factors()) * triangle_size(effects);
  }
  Index scale_at(Index k) const { return factor_at(0) + factors() * triangle_size(effects) + k; }
  Index residual_at(Index k) const { return scale_at(scales()) + (k % residuals()) * levels; }
  // The first class is the reference, and has none.
  Index logit_at(Index k) const {
    return residual_at(0) + residuals() * levels + (k - 1) * predictors;
  }
  Index size() const { return logit_at(classes); }

  Shape with_classes(Index count) const {
    Shape result = *this;
    result.classes = count;
    return result;
  }
};

// One class on the working scale. Its random effects have covariance scale^2 factor factor'.
struct ClassParameters {
  Vector mean;
  Matrix factor;
  double scale;
  Vector variances;
  Vector logits;

  Matrix covariance() const { return scale * scale * factor * factor.transpose(); }
};

struct Parameters {
  Vector shared;
  std::vector<ClassParameters> classes;

  Index class_count() const { return static_cast<Index>(classes.size()); }
};

// No residual variance falls below this share of the outcome's, which bounds the likelihood.
constexpr double kVarianceFloor = 1e-7;

// A residual variance has a coordinate that acts as its log until it nears the floor, and then as
// its root, so that an optimiser reaches a boundary in a few steps.
double residual_variance(double coordinate);
double residual_variance_slope(double coordinate);
double residual_coordinate(double variance);

// A point is the unconstrained vector that the optimiser moves. Proportional covariances keep a
// scale for every class, one more than is needed, so that any class's can reach zero.
Parameters decode(const Shape& shape, const Vector& point);
Vector encode(const Shape& shape, const Parameters& parameters);

// Class k of the result is class order[k] of `point`.
Vector reorder_classes(const Shape& shape, const Vector& point, const IntVector& order);

// A lower factor of a positive semi-definite matrix, a hair inside the boundary.
Matrix covariance_factor(const Matrix& covariance);

}  // namespace cogtraj::mixture
