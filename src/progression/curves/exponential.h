#pragma once

#include "progression/curves/curve.h"

namespace cogtraj::progression {

class ExponentialCurve : public CurveDefaults {
 public:
  static constexpr const char* kName = "exponential";

  ExponentialCurve(const Parameters& parameters, Index outcome)
      : direction_(parameters.model.direction[outcome]) {}

  template <class P>
  COGTRAJ_INLINE P height(const P& x) const {
    return direction_ * bounded_exp(x);
  }

  template <class P>
  COGTRAJ_INLINE P differentiate(const P& /*x*/, const P& height, const P& weight,
                                 P* /*scores*/) const {
    return weight * height;
  }

  static double location_to_user(const CurveUnits& units) {
    return units.direction * units.score * std::exp(-units.origin);
  }

  // As the curve straightens, its scale and asymptote run off to infinity along a narrow, curved
  // ridge. The optimiser therefore moves what the data pin down: the curve's slope and height at
  // the centre of the cohort, and the whole effect of the shift there. The ridge is then a straight
  // line along the rate.
  static void to_point(const Model& model, Index outcome, Vector& values) {
    const Model::Positions& at = model.at[outcome];
    const double rate = values[at.rate];
    const double height = model.direction[outcome] * std::exp(values[at.location]);
    values[at.level] += height;
    values[at.loading] += shear(model, outcome) * height * std::exp(-rate) * values[model.shift];
    values[at.location] -= rate;
    values[at.rate] = std::sqrt(std::fmax(std::exp(-rate) - kLeastCurvature, 0));
    values[model.shift] *= std::exp(-shift_power(model) * rate);
  }

  static void from_point(const Model& model, Index outcome, Linearised& point) {
    auto& [values, jacobian] = point;
    const Model::Positions& at = model.at[outcome];
    const double curvature = kLeastCurvature + values[at.rate] * values[at.rate];
    jacobian(at.rate, at.rate) = -2 * values[at.rate] / curvature;
    values[at.rate] = -std::log(curvature);

    double& shift = values[model.shift];
    jacobian(model.shift, model.shift) = std::exp(shift_power(model) * values[at.rate]);
    shift *= jacobian(model.shift, model.shift);
    jacobian.row(model.shift) += shift_power(model) * shift * jacobian.row(at.rate);

    const double slope =
        shear(model, outcome) * model.direction[outcome] * std::exp(values[at.location]);
    values[at.loading] -= slope * shift;
    jacobian.row(at.loading) -= slope * jacobian.row(model.shift);
    jacobian(at.loading, at.location) -= slope * shift;

    values[at.location] += values[at.rate];
    jacobian.row(at.location) += jacobian.row(at.rate);
    const double height = model.direction[outcome] * std::exp(values[at.location]);
    values[at.level] -= height;
    jacobian.row(at.level) -= height * jacobian.row(at.location);
  }

 private:
  // exp(-rate) is this plus a square, so that the ridge ends at an ordinary point before the
  // arithmetic loses its precision. R's `least_curvature` is the same.
  static constexpr double kLeastCurvature = 1e-3;

  // Along the ridge, a lone outcome's shift grows as the square root of exp(rate).
  static double shift_power(const Model& model) {
    return model.outcomes * model.subtypes == 1 ? 0.5 : 0;
  }

  double direction_;
};

}  // namespace cogtraj::progression
