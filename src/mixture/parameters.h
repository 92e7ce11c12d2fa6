#pragma once

#include <vector>

#include "core/packed_triangle.h"
#include "core/parameter_table.h"
#include "core/types.h"
#include "survival/coordinates.h"

namespace cogtraj::mixture {

// The most random effects for which kernels are unrolled, and intervals integrated by quadrature.
constexpr Index kFewEffects = 3;

// The size and form of a model, and where each kind of parameter starts in its table.
//
// A process is a linear mixed model. Each outcome has one of its own, unless all measure a common
// one. Coefficients and random effects go process by process, and residual variances by outcome.
struct Shape {
  Shape(ParameterTable rows, Index class_count, Index predictor_count, Index effect_count,
        Index outcome_count);

  Shape with_classes(Index count) const {
    return {table.with_classes(count), count, predictors, effects, outcomes};
  }
  Index size() const { return table.size(); }
  bool common() const { return processes < outcomes; }
  // Whether a person's visits reduce to a few cross-products, if the scores are Gaussian.
  bool packs() const { return outcomes == 1 && serials == 0 && effects <= kFewEffects; }
  // The first of the random effects with which this one may be correlated.
  Index first_partner(Index effect) const { return effect - effect % correlated; }

  // Between a matrix over the random effects and those entries of its lower triangle that are free.
  Vector free_entries(const Matrix& square) const;
  Matrix lower_triangle(const Vector& free) const;

  // Classes that share a parameter get the same position. The first has no logits.
  struct Positions {
    Index mean, factor, scale, residual, logits;
  };

  ParameterTable table;
  Index classes;
  Index outcomes;
  Index processes;
  Index predictors;  // of class membership; the first is the intercept
  Index shared;      // coefficients common to all classes
  Index own;         // coefficients of each class
  Index effects;     // random effects
  Index moments;     // their variances, and the covariances that are free
  Index correlated;  // how many of them in a row are correlated
  Index levels;      // residual variances of each class
  Index links;       // coordinates of the links, which classes share
  // Classes also share these. Outcomes that measure a common process each have a random level, and
  // all but the first an offset and a loading.
  Index loadings, specifics;
  // A process may have a serial part. That has a rate of decay, unless it is Brownian.
  Index serials, decays;
  Index shared_at, link_at, offset_at, loading_at, specific_at, serial_at, decay_at;
  std::vector<Positions> at;
  survival::HazardLayout hazards;
  // How many of each the classes have among them.
  Index factors = 0, scales = 0, residuals = 0;
};

// One class on the working scale. Its random effects have covariance scale^2 factor factor'.
struct ClassParameters {
  Vector mean;
  Matrix factor;
  double scale;
  Vector variances;
  Vector logits;
  Vector baselines;  // of its hazards

  Matrix covariance() const { return scale * scale * factor * factor.transpose(); }
};

struct Parameters {
  Vector shared;
  std::vector<ClassParameters> classes;
  Vector link;
  Vector hazard_effects;
  Vector offsets, loadings, specific_sds, serial_sds, log_decays;

  Index class_count() const { return static_cast<Index>(classes.size()); }
  // A column for each class.
  Matrix logits() const {
    return Matrix::NullaryExpr(classes[0].logits.size(), class_count(),
                               [&](Index j, Index k) { return classes[k].logits[j]; });
  }
};

// No residual variance falls below this share of the outcome's, which bounds the likelihood.
constexpr double kVarianceFloor = 1e-7;
// Any less counts as zero.
constexpr double kZeroVariance = 10 * kVarianceFloor;

// A residual variance has a coordinate that acts as its log until it nears the floor, and then as
// its root, so that an optimiser reaches a boundary in a few steps.
double residual_variance(double coordinate);
double residual_variance_slope(double coordinate);
double residual_coordinate(double variance);

// A point is the unconstrained vector that the optimiser moves. Proportional covariances keep a
// scale for every class, one more than is needed, so that any class's can reach zero.
Parameters decode(const Shape& shape, const Vector& point);
Vector encode(const Shape& shape, const Parameters& parameters);

}  // namespace cogtraj::mixture
