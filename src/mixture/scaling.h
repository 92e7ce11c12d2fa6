#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "family/family.h"
#include "mixture/parameters.h"

namespace cogtraj::mixture {

// Links the user's scale to the working one, where every design is orthonormal and each outcome is
// its least-squares residual over its SD. Each design is its working version times a root, which is
// upper triangular; the inverses are those of the roots.
struct Scaling {
  Vector units;          // those SDs
  Matrix least_squares;  // a column for each process
  Matrix fixed_root, fixed_inverse;
  Matrix span_root, span_inverse;
  Matrix membership_root, membership_inverse;
  std::vector<family::Family> families;
  std::optional<survival::HazardScaling> hazards;
  // For a common process: each outcome's mean, and whether it rises (1) or falls (-1) with the
  // first.
  Vector centres, directions;
  // For serial correlation: when Brownian motion starts, and the unit of time.
  double first_time, time_unit;

  bool has_latent_scores() const {
    return std::any_of(families.begin(), families.end(), [](const auto& x) { return x.latent; });
  }
  // Where an outcome's coordinates start among those of all the links.
  Index first_link(Index outcome) const {
    Index first = 0;
    for (Index m = 0; m < outcome; ++m) first += families[m].start.size();
    return first;
  }
  Vector link_of(Index outcome, const Vector& all) const {
    return all.segment(first_link(outcome), families[outcome].start.size());
  }
};

// Estimates are laid out like a point, on the user's scale: variances and covariances stand in
// place of factors, and ratios to the first class's covariance in place of scales.
Vector to_estimates(const Shape& shape, const Scaling& scaling, const Vector& point);
Vector to_point(const Shape& shape, const Scaling& scaling, const Vector& estimates);

}  // namespace cogtraj::mixture
