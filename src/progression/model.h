#pragma once

#include <cmath>
#include <optional>

#include "core/packed_triangle.h"
#include "core/types.h"

namespace cogtraj::progression {

enum class CurveKind { kExponential, kLogistic, kSpline };

// The model's shape, and where each parameter is in the vector of all of them.
//
// A person's shift is `shift * x` for a standard normal x, and their levels are `loading * x` plus
// an independent normal vector with a triangular factor. Standard deviations carry a sign, which
// makes zero an ordinary point of the likelihood and not an edge.
//
// At disease time T a curve is read at (T - O) exp(-g) - (centre - O) exp(-g0) + location. Here g0
// is the rate at the mean covariates and `centre` the cohort's mean disease time, so that the
// origin of time and of the stage covariates does not affect the search. The rate covariates
// stretch time about O, which is `rate_origin` or else the centre.
struct Model {
  CurveKind curve;
  Index outcomes;
  Index stage_terms;
  Index rate_terms;
  Index level_terms;
  // Parameters of one curve, besides its location.
  Index shape_terms;
  // For each outcome, 1 if it rises and -1 if it falls.
  Vector direction;
  double mean_time;
  Vector mean_stage;
  std::optional<double> rate_origin;

  Index shift() const { return stage_terms; }
  Index location(Index outcome) const {
    return shift() + 1 + outcome * (shape_terms + rate_terms + level_terms + 4);
  }
  Index shape(Index outcome) const { return location(outcome) + 1; }
  Index rate(Index outcome) const { return shape(outcome) + shape_terms; }
  Index level(Index outcome) const { return rate(outcome) + rate_terms; }
  Index loading(Index outcome) const { return level(outcome) + level_terms; }
  Index brownian(Index outcome) const { return loading(outcome) + 1; }
  Index noise(Index outcome) const { return loading(outcome) + 2; }
  Index factor(Index row, Index column) const {
    return location(outcomes) + triangle_size(row) + column;
  }
  Index size() const { return factor(outcomes, 0); }
};

// Added to the noise variance and the asymmetry, which the arithmetic divides by.
constexpr double kSquareFloor = 1e-8;

// Without a limit, the logistic curve can tend to an exponential one with a sharp corner. The sine
// makes both ends of the range ordinary points.
constexpr double kMostAsymmetry = 10;
inline double asymmetry(double angle) {
  return kMostAsymmetry * std::sin(angle) * std::sin(angle) + kSquareFloor;
}
inline double asymmetry_slope(double angle) { return kMostAsymmetry * std::sin(2 * angle); }

// One point in the parameter space, with what follows from it for everybody.
struct Parameters {
  Parameters(const Model& shape, const Vector& point)
      : model(shape),
        values(point),
        centre(model.mean_time + model.mean_stage.dot(values.head(model.stage_terms))),
        past_origin(centre - model.rate_origin.value_or(centre)),
        speed(model.outcomes),
        factor(unpack_lower(values.tail(triangle_size(model.outcomes)), model.outcomes)),
        level_covariance(factor.lazyProduct(factor.transpose())) {
    for (Index row = 0; row < model.outcomes; ++row) {
      speed[row] = std::exp(-values[model.rate(row)]);
    }
  }

  double operator[](Index position) const { return values.data()[position]; }
  double brownian_variance(Index outcome) const { return square(model.brownian(outcome)); }
  double noise_variance(Index outcome) const { return square(model.noise(outcome)) + kSquareFloor; }
  double square(Index position) const { return (*this)[position] * (*this)[position]; }

  const Model& model;
  Vector values;
  double centre;
  // The centre less O.
  double past_origin;
  // exp(-g0) for each outcome.
  Vector speed;
  Matrix factor;
  // Of the levels, given the shift.
  Matrix level_covariance;
};

}  // namespace cogtraj::progression
