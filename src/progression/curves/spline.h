#pragma once

#include "progression/curves/curve.h"
#include "progression/curves/ramp.h"

namespace cogtraj::progression {

// A cubic spline with knots at the whole numbers. Its slope is zero on the left and moves to the
// square of each shape parameter in turn, so it is monotone, and ends as a straight line.
class SplineCurve : public CurveDefaults {
 public:
  static constexpr const char* kName = "spline";
  // It is not analytic, so halving the grid gains less.
  static constexpr double kAgreement = 1e-5;

  SplineCurve(const Parameters& parameters, Index outcome)
      : first_(parameters.model.at[outcome].shape[0]),
        terms_(static_cast<Index>(parameters.model.at[outcome].shape.size())),
        direction_(parameters.model.direction[outcome]),
        shape_(&parameters.values[first_]) {}

  template <class P>
  COGTRAJ_INLINE P height(const P& x) const {
    P total = 0.0;
    for (Index m = 0; m < terms_; ++m) total += bend(m) * ramp(x - static_cast<double>(m));
    return total;
  }

  template <class P>
  COGTRAJ_INLINE P differentiate(const P& x, const P& /*height*/, const P& weight,
                                 P* scores) const {
    P slope = 0.0;
    P later = 0.0;
    for (Index m = terms_ - 1; m >= 0; --m) {
      const P past = x - static_cast<double>(m);
      const P current = ramp(past);
      scores[first_ + m] += (2 * direction_ * shape_[m]) * weight * (current - later);
      slope += bend(m) * ramp_slope(past);
      later = current;
    }
    return weight * slope;
  }

  // The first knot.
  static double location_to_user(const CurveUnits& units) {
    return (units.origin - 1) * units.time;
  }
  static double shape_to_user(Index /*j*/, double value, const CurveUnits& units) {
    return units.direction * units.score * value * value / units.time;
  }
  static double shape_from_user(Index /*j*/, double value, const CurveUnits& units) {
    return std::sqrt(std::abs(value) * units.time / units.score);
  }

 private:
  COGTRAJ_INLINE double bend(Index m) const {
    return direction_ * (shape_[m] * shape_[m] - (m > 0 ? shape_[m - 1] * shape_[m - 1] : 0));
  }

  Index first_, terms_;
  double direction_;
  const double* shape_;
};

}  // namespace cogtraj::progression
