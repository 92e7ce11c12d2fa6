#pragma once

#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj {

// A product rule for integrands that are nearly a standard normal density. The weights are divided
// by exp(-x'x / 2), and corners that hold next to no mass are left out.
struct GaussHermite {
  GaussHermite(Index dimensions, Index per_axis) : nodes(dimensions, 0) {
    // Golub and Welsch's method.
    Matrix jacobi = Matrix::Zero(per_axis, per_axis);
    for (Index i = 1; i < per_axis; ++i) jacobi(i, i - 1) = std::sqrt(i);
    const Spectrum axis = spectrum(jacobi);
    Vector node(dimensions);
    for (Index number = 0; number < std::lround(std::pow(per_axis, dimensions)); ++number) {
      double weight = 1;
      for (Index a = 0, rest = number; a < dimensions; ++a, rest /= per_axis) {
        node[a] = axis.values[rest % per_axis];
        weight *= std::pow(axis.vectors(0, rest % per_axis), 2);
      }
      if (weight < (dimensions > 1 ? 1e-9 : 1e-20)) continue;
      nodes.conservativeResize(dimensions, nodes.cols() + 1);
      weights.conservativeResize(nodes.cols());
      nodes.rightCols(1) = node;
      weights.tail(1).fill(weight * std::exp(0.5 * node.squaredNorm()));
    }
  }

  // A column each.
  Matrix nodes;
  Vector weights;
};

}  // namespace cogtraj
