#pragma once

#include <algorithm>
#include <cmath>

#include "progression/curves/curve.h"
#include "progression/curves/ramp.h"

namespace cogtraj::progression {

// A line that bends into another between -1 and 1. Its shape parameters are the two slopes.
class ChangePointCurve : public CurveDefaults {
 public:
  static constexpr const char* kName = "change_point";
  // It is not analytic, so halving the grid gains less.
  static constexpr double kAgreement = 1e-4;

  ChangePointCurve(const Parameters& parameters, Index outcome)
      : first_(parameters.model.at[outcome].shape[0]),
        before_(parameters[first_]),
        bend_(parameters[first_ + 1] - before_) {}

  template <class P>
  COGTRAJ_INLINE P height(const P& x) const {
    return before_ * x + bend_ * ramp(x);
  }

  template <class P>
  COGTRAJ_INLINE P differentiate(const P& x, const P& /*height*/, const P& weight,
                                 P* scores) const {
    const P after = ramp(x);
    scores[first_] += weight * (x - after);
    scores[first_ + 1] += weight * after;
    return weight * (before_ + bend_ * ramp_slope(x));
  }

  static double location_to_user(const CurveUnits& units) { return units.origin * units.time; }
  static double shape_to_user(Index /*j*/, double value, const CurveUnits& units) {
    return value * units.score / units.time;
  }
  static double shape_from_user(Index /*j*/, double value, const CurveUnits& units) {
    return value * units.time / units.score;
  }

  // The data say little about the bend's width, exp(rate), which swings between its limits. So the
  // optimiser moves what does not depend on that: the slopes in time, the time since the bend, and
  // the first line's height at the centre of the cohort with the whole effect of the shift there.
  static void to_point(const Model& model, Index outcome, Vector& values) {
    const Model::Positions& at = model.at[outcome];
    const double width = std::exp(values[at.rate]);
    values[at.level] += values[at.shape[0]] * values[at.location];
    for (const Index row : at.shape) values[row] /= width;
    values[at.loading] += shear(model, outcome) * values[at.shape[0]] * values[model.shift];
    values[at.location] *= width;
    const double share = std::clamp((width - model.least_width) / kWidthRange, 0.0, 1.0);
    values[at.rate] = std::asin(std::sqrt(share));
  }

  static void from_point(const Model& model, Index outcome, Linearised& point) {
    auto& [values, jacobian] = point;
    const Model::Positions& at = model.at[outcome];
    const Index before = at.shape[0];
    jacobian(at.level, before) = -values[at.location];
    jacobian(at.level, at.location) = -values[before];
    values[at.level] -= values[before] * values[at.location];
    jacobian(at.loading, before) -= shear(model, outcome) * values[model.shift];
    jacobian(at.loading, model.shift) -= shear(model, outcome) * values[before];
    values[at.loading] -= shear(model, outcome) * values[before] * values[model.shift];

    const double width = model.least_width + kWidthRange * std::pow(std::sin(values[at.rate]), 2);
    const double growth = kWidthRange * std::sin(2 * values[at.rate]) / width;
    values[at.rate] = std::log(width);
    jacobian(at.rate, at.rate) = growth;
    for (const Index row : at.shape) {
      values[row] *= width;
      jacobian(row, row) = width;
      jacobian(row, at.rate) = values[row] * growth;
    }
    values[at.location] /= width;
    jacobian(at.location, at.location) = 1 / width;
    jacobian(at.location, at.rate) = -values[at.location] * growth;
  }

 private:
  // In SDs of time, as `width_range` in R. An ever longer bend would tend to a cubic.
  static constexpr double kWidthRange = 2;

  Index first_;
  double before_, bend_;
};

}  // namespace cogtraj::progression
