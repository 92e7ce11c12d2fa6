#pragma once

#include <algorithm>

#include "core/types.h"

namespace cogtraj::survival {

// Functions of time whose weighted sum is a piecewise constant or spline hazard. Each is a cubic
// between knots, and constant outside them. Integrals are from the first knot.
struct Basis {
  static constexpr Index kPowers = 4;

  Index size() const { return taylor.rows(); }

  // Writes the functions' values and then their integrals.
  template <class Out>
  void evaluate(double time, Out&& out) const {
    // A time on a knot belongs to the piece that ends there.
    const Index piece = (knots.array() < time).count();
    const double past = time - knots[std::max<Index>(piece - 1, 0)];
    for (Index m = 0; m < size(); ++m) {
      double value = 0, integral = 0;
      for (Index power = kPowers - 1; power >= 0; --power) {
        const double coefficient = taylor(m, piece * kPowers + power);
        value = value * past + coefficient;
        integral = (integral + coefficient / static_cast<double>(power + 1)) * past;
      }
      out[m] = std::max(value, 0.0);
      out[size() + m] = before(m, piece) + integral;
    }
  }

  Vector knots;
  // A row for each function. For each piece, the two outer ones included: its coefficients about
  // the piece's start, and its integral up to there.
  Matrix taylor;
  Matrix before;
};

}  // namespace cogtraj::survival
