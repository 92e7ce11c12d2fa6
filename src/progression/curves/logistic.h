#pragma once

#include <algorithm>

#include "progression/curves/curve.h"

namespace cogtraj::progression {

// A scale times (1 + asymmetry exp(-x))^(-1 / asymmetry): steepest at zero, and Gompertz's curve in
// the limit of no asymmetry. Its shape parameters are the scale and an angle.
class LogisticCurve : public CurveDefaults {
 public:
  static constexpr const char* kName = "logistic";

  LogisticCurve(const Parameters& parameters, Index outcome)
      : scale_at_(parameters.model.at[outcome].shape[0]),
        angle_at_(parameters.model.at[outcome].shape[1]),
        scale_(parameters[scale_at_]),
        asymmetry_(asymmetry(parameters[angle_at_]) + kSquareFloor),
        asymmetry_slope_(asymmetry_slope(parameters[angle_at_])),
        power_(1 / asymmetry_) {}

  template <class P>
  COGTRAJ_INLINE P height(const P& x) const {
    return scale_ * bounded_exp(-power_ * log(1.0 + asymmetry_ * decay_at(x)));
  }

  template <class P>
  COGTRAJ_INLINE P differentiate(const P& x, const P& height, const P& weight, P* scores) const {
    const P decay = decay_at(x);
    const P base = 1.0 + asymmetry_ * decay;
    const P log_base = power_ * log(base);
    const P growth = decay / base;
    scores[scale_at_] += weight * bounded_exp(-log_base);
    scores[angle_at_] += (asymmetry_slope_ * power_) * weight * height * (log_base - growth);
    return weight * height * growth;
  }

  static double location_to_user(const CurveUnits& units) { return units.origin * units.time; }
  static double shape_to_user(Index j, double value, const CurveUnits& units) {
    return j == 0 ? units.score * value : asymmetry(value);
  }
  static double shape_from_user(Index j, double value, const CurveUnits& units) {
    return j == 0 ? value / units.score : std::asin(std::sqrt(std::clamp(value / kMost, 0.0, 1.0)));
  }

  // The optimiser moves the rate of the whole rise, which the asymmetry hardly changes.
  static void to_point(const Model& model, Index outcome, Vector& values) {
    const Model::Positions& at = model.at[outcome];
    const double stretch = 1 + asymmetry(values[at.shape[1]]);
    values[at.rate] += std::log(stretch);
    values[at.location] /= stretch;
  }

  static void from_point(const Model& model, Index outcome, Linearised& point) {
    auto& [values, jacobian] = point;
    const Model::Positions& at = model.at[outcome];
    const Index angle = at.shape[1];
    const double stretch = 1 + asymmetry(values[angle]);
    const double slope = asymmetry_slope(values[angle]);
    values[at.rate] -= std::log(stretch);
    jacobian(at.rate, angle) = -slope / stretch;
    jacobian(at.location, angle) = slope * values[at.location];
    jacobian(at.location, at.location) = stretch;
    values[at.location] *= stretch;
  }

 private:
  // Without a limit on the asymmetry, the curve can tend to an exponential one with a sharp corner.
  // The angle makes both ends of the range ordinary points. R's `most_asymmetry` is the same.
  static constexpr double kMost = 10;
  static double asymmetry(double angle) { return kMost * (1 - std::cos(2 * angle)) / 2; }
  static double asymmetry_slope(double angle) { return kMost * std::sin(2 * angle); }

  // Bounded, where the curve is flat anyway, so that a multiple of it cannot overflow.
  template <class P>
  COGTRAJ_INLINE static P decay_at(const P& x) {
    return exp(min(-x, P(500.0)));
  }

  Index scale_at_, angle_at_;
  double scale_, asymmetry_, asymmetry_slope_, power_;
};

}  // namespace cogtraj::progression
