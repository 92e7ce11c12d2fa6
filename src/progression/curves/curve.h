#pragma once

#include "core/simd.h"
#include "progression/model.h"

// A curve is one outcome's height above its left asymptote, as a function of scaled disease time.
// Each kind is a class, listed in progression/curves.h, with its R name in `kName` and:
//
//   height(x)
//   differentiate(x, height, weight, scores)
//       returns `weight` times the slope at x, and adds `weight` times the derivative in each shape
//       parameter to that parameter's score
//   location_to_user(units), shape_to_user(j, value, units) and shape_from_user(j, value, units)
//       the coefficients that users see
//
// It may replace what CurveDefaults has.

namespace cogtraj::progression {

// So that the square of a product of two exponentials is neither infinite nor subnormal.
constexpr double kLargestExponent = 150;

template <class P>
COGTRAJ_INLINE P bounded_exp(const P& x) {
  return exp(clamp(x, kLargestExponent));
}

// Where the covariates are zero, a height of one is `score` points, and the curve is read at
// disease time / `time` - `origin`.
struct CurveUnits {
  double direction, score, time, origin;
};

// The parameters at a point, and their derivatives (rows) in its coordinates (columns).
struct Linearised {
  Vector parameters;
  Matrix jacobian;
};

struct CurveDefaults {
  // The gap allowed between the quadrature's two half grids.
  static constexpr double kAgreement = 1e-3;

  // The optimiser moves the parameters themselves, unless these change one outcome's in place.
  static void to_point(const Model& /*model*/, Index /*outcome*/, Vector& /*values*/) {}
  static void from_point(const Model& /*model*/, Index /*outcome*/, Linearised& /*values*/) {}

  // One if a curve's coordinates may take in the loading. One that is held at zero, or that
  // subtypes share, stays a coordinate of its own.
  static double shear(const Model& model, Index outcome) {
    return model.subtypes > 1 ? 0 : 1 - model.uncorrelated[outcome];
  }

  static double shape_to_user(Index /*j*/, double value, const CurveUnits& /*units*/) {
    return value;
  }
  static double shape_from_user(Index /*j*/, double value, const CurveUnits& /*units*/) {
    return value;
  }
};

}  // namespace cogtraj::progression
