#include "mixture/scaling.h"

#include <cmath>

namespace cogtraj::mixture {

Matrix effects_to_user(const Shape& shape, const Scaling& scaling) {
  return scaling.outcome * scaling.span_inverse.topLeftCorner(shape.effects, shape.effects);
}

Vector to_estimates(const Shape& shape, const Scaling& scaling, const Vector& point) {
  const Parameters parameters = decode(shape, point);
  const Matrix to_user = effects_to_user(shape, scaling);
  const Vector common =
      scaling.least_squares +
      scaling.outcome * (scaling.fixed_inverse.rightCols(shape.shared) * parameters.shared);
  Vector estimates(shape.size());
  estimates.head(shape.shared) = common.tail(shape.shared);

  // The first class goes last, since a shared position holds its value.
  for (Index k = shape.classes - 1; k >= 0; --k) {
    const ClassParameters& one = parameters.classes[k];
    estimates.segment(shape.mean_at(k), shape.own) =
        common.head(shape.own) +
        scaling.outcome * (scaling.fixed_inverse.topLeftCorner(shape.own, shape.own) * one.mean);
    const Matrix factor = one.scale * (to_user * one.factor);
    estimates.segment(shape.factor_at(k), triangle_size(shape.effects)) =
        pack_triangle(factor * factor.transpose());
    if (shape.scales() > 0) {
      estimates[shape.scale_at(k)] = std::pow(one.scale / parameters.classes[0].scale, 2);
    }
    estimates.segment(shape.residual_at(k), shape.levels) =
        scaling.outcome * scaling.outcome * one.variances;
    if (k == 0) continue;
    estimates.segment(shape.logit_at(k), shape.predictors) =
        scaling.membership_inverse * one.logits;
  }
  return estimates;
}

Vector to_point(const Shape& shape, const Scaling& scaling, const Vector& estimates) {
  const Matrix to_working =
      scaling.span_root.topLeftCorner(shape.effects, shape.effects) / scaling.outcome;
  Parameters parameters = decode(shape, Vector::Zero(shape.size()));
  Vector coefficients(shape.own + shape.shared);
  for (Index k = 0; k < shape.classes; ++k) {
    ClassParameters& one = parameters.classes[k];
    coefficients.head(shape.own) = estimates.segment(shape.mean_at(k), shape.own);
    coefficients.tail(shape.shared) = estimates.head(shape.shared);
    const Vector working =
        scaling.fixed_root * ((coefficients - scaling.least_squares) / scaling.outcome);
    one.mean = working.head(shape.own);
    parameters.shared = working.tail(shape.shared);

    const Matrix covariance = unpack_symmetric(
        estimates.segment(shape.factor_at(k), triangle_size(shape.effects)), shape.effects);
    one.factor = covariance_factor(to_working * covariance * to_working.transpose());
    if (shape.scales() > 0) one.scale = std::sqrt(estimates[shape.scale_at(k)]);
    one.variances =
        estimates.segment(shape.residual_at(k), shape.levels) / (scaling.outcome * scaling.outcome);
    if (k == 0) continue;
    one.logits = scaling.membership_root * estimates.segment(shape.logit_at(k), shape.predictors);
  }
  return encode(shape, parameters);
}

Matrix estimates_jacobian(const Shape& shape, const Scaling& scaling, const Vector& point) {
  // An outcome far from zero would drown the differences.
  Scaling centred = scaling;
  centred.least_squares.setZero();
  const double step = 1e-6;
  Matrix jacobian(shape.size(), shape.size());
  for (Index j = 0; j < shape.size(); ++j) {
    const Vector shift = step * Vector::Unit(shape.size(), j);
    jacobian.col(j) = (to_estimates(shape, centred, point + shift) -
                       to_estimates(shape, centred, point - shift)) /
                      (2 * step);
  }
  return jacobian;
}

}  // namespace cogtraj::mixture
