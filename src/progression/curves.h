#pragma once

#include "core/simd.h"
#include "progression/model.h"

namespace cogtraj::progression {

// Bounded so that the square of a product of two is neither infinite nor subnormal.
template <class P>
COGTRAJ_INLINE P bounded_exp(const P& x) {
  return exp(clamp(x, 150));
}

// One outcome's height above its left asymptote, as a function of scaled disease time.
class Curve {
 public:
  Curve(const Parameters& parameters, Index outcome)
      : kind_(parameters.model.curve),
        terms_(parameters.model.shape_terms),
        direction_(parameters.model.direction.data()[outcome]),
        shape_(parameters.values.data() + parameters.model.shape(outcome)),
        asymmetry_(kind_ == CurveKind::kLogistic ? asymmetry(shape_[1]) : 1),
        asymmetry_slope_(kind_ == CurveKind::kLogistic ? asymmetry_slope(shape_[1]) : 0),
        power_(1 / asymmetry_) {}

  template <class P>
  COGTRAJ_INLINE P height(const P& x) const {
    if (kind_ == CurveKind::kExponential) return direction_ * bounded_exp(x);
    if (kind_ == CurveKind::kLogistic) {
      return shape_[0] * bounded_exp(-power_ * log(1.0 + asymmetry_ * decay_at(x)));
    }
    P total = 0.0;
    for (Index m = 0; m < terms_; ++m) total += bend(m) * ramp(x - static_cast<double>(m));
    return total;
  }

  // Returns `weight` times the slope at x, and adds `weight` times the derivative in each shape
  // parameter to `shape_scores`.
  template <class P>
  COGTRAJ_INLINE P differentiate(const P& x, const P& height, const P& weight,
                                 P* shape_scores) const {
    if (kind_ == CurveKind::kExponential) return weight * height;
    if (kind_ == CurveKind::kLogistic) {
      const P decay = decay_at(x);
      const P base = 1.0 + asymmetry_ * decay;
      const P log_base = power_ * log(base);
      const P growth = decay / base;
      shape_scores[0] += weight * bounded_exp(-log_base);
      shape_scores[1] += (asymmetry_slope_ * power_) * weight * height * (log_base - growth);
      return weight * height * growth;
    }
    P slope = 0.0;
    P later = 0.0;
    for (Index m = terms_ - 1; m >= 0; --m) {
      const P past = x - static_cast<double>(m);
      const P current = ramp(past);
      shape_scores[m] += (2 * direction_ * shape_[m]) * weight * (current - later);
      slope += bend(m) * ramp_slope(past);
      later = current;
    }
    return weight * slope;
  }

 private:
  // Bounded, where the logistic curve is flat anyway, so that a multiple of it cannot overflow.
  template <class P>
  COGTRAJ_INLINE static P decay_at(const P& x) {
    return exp(min(-x, P(500.0)));
  }

  // The spline is cubic with knots at the whole numbers. Its slope is zero on the left and moves to
  // the square of each shape parameter in turn, so it is monotone, and ends as a straight line.
  COGTRAJ_INLINE double bend(Index m) const {
    return direction_ * (shape_[m] * shape_[m] - (m > 0 ? shape_[m - 1] * shape_[m - 1] : 0));
  }

  // max(x, 0), with the corner rounded between -1 and 1.
  template <class P>
  COGTRAJ_INLINE static P ramp(const P& x) {
    const P near = positive_part(1.0 - abs(x));
    return positive_part(x) + (1.0 / 6) * near * near * near;
  }

  template <class P>
  COGTRAJ_INLINE static P ramp_slope(const P& x) {
    const P near = positive_part(1.0 - abs(x));
    const P half_square = 0.5 * near * near;
    return select(x, half_square, 1.0 - half_square);
  }

  template <class P>
  COGTRAJ_INLINE static P positive_part(const P& x) {
    return 0.5 * (x + abs(x));
  }

  CurveKind kind_;
  Index terms_;
  double direction_;
  const double* shape_;
  // The logistic curve is (1 + asymmetry exp(-x))^(-1 / asymmetry): steepest at zero, and
  // Gompertz's curve in the limit of no asymmetry.
  double asymmetry_;
  double asymmetry_slope_;
  double power_;
};

}  // namespace cogtraj::progression
