#include "mixture/scaling.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj::mixture {

Matrix effects_to_user(const Shape& shape, const Scaling& scaling) {
  return scaling.outcome * scaling.span_inverse.topLeftCorner(shape.effects, shape.effects);
}

Vector to_estimates(const Shape& shape, const Scaling& scaling, const Vector& point) {
  Parameters parameters = decode(shape, point);
  // The other covariances are given as multiples of the first class's, which must not be lost.
  parameters.classes[0].scale = std::max(std::abs(parameters.classes[0].scale), 1e-50);
  const Matrix to_user = effects_to_user(shape, scaling);
  const Vector common =
      scaling.least_squares +
      scaling.outcome * (scaling.fixed_inverse.rightCols(shape.shared) * parameters.shared);
  Vector estimates(shape.size());
  estimates.segment(shape.shared_at, shape.shared) = common.tail(shape.shared);

  if (scaling.family) {
    estimates.segment(shape.link_at, shape.links) =
        scaling.family->link->to_estimates(parameters.link);
  }

  if (scaling.hazards) scaling.hazards->to_estimates(shape.hazards, point, 0, estimates);
  // The first class goes last, since a shared position holds its value.
  for (Index k = shape.classes - 1; k >= 0; --k) {
    const ClassParameters& one = parameters.classes[k];
    estimates.segment(shape.at[k].mean, shape.own) =
        common.head(shape.own) +
        scaling.outcome * (scaling.fixed_inverse.topLeftCorner(shape.own, shape.own) * one.mean);
    const Matrix factor = one.scale * (to_user * one.factor);
    estimates.segment(shape.at[k].factor, shape.moments) =
        shape.free_entries(factor * factor.transpose());
    if (shape.scales > 0) {
      estimates[shape.at[k].scale] = std::pow(one.scale / parameters.classes[0].scale, 2);
    }
    estimates.segment(shape.at[k].residual, shape.levels) =
        scaling.outcome * scaling.outcome * one.variances;
    if (k == 0) continue;
    estimates.segment(shape.at[k].logits, shape.predictors) =
        scaling.membership_inverse * one.logits;
  }
  return estimates;
}

Vector to_point(const Shape& shape, const Scaling& scaling, const Vector& estimates) {
  const Matrix to_working =
      scaling.span_root.topLeftCorner(shape.effects, shape.effects) / scaling.outcome;
  Parameters parameters = decode(shape, Vector::Ones(shape.size()));
  Vector coefficients(shape.own + shape.shared);
  const double largest_ratio =
      shape.scales > 0 ? estimates.segment(shape.at[0].scale, shape.scales).maxCoeff() : 1;
  for (Index k = 0; k < shape.classes; ++k) {
    ClassParameters& one = parameters.classes[k];
    coefficients.head(shape.own) = estimates.segment(shape.at[k].mean, shape.own);
    coefficients.tail(shape.shared) = estimates.segment(shape.shared_at, shape.shared);
    const Vector working =
        scaling.fixed_root * ((coefficients - scaling.least_squares) / scaling.outcome);
    one.mean = working.head(shape.own);
    parameters.shared = working.tail(shape.shared);

    const Matrix covariance =
        shape.lower_triangle(estimates.segment(shape.at[k].factor, shape.moments))
            .selfadjointView<Eigen::Lower>();
    one.factor =
        covariance_factor(largest_ratio * to_working * covariance * to_working.transpose());
    if (shape.scales > 0) one.scale = std::sqrt(estimates[shape.at[k].scale] / largest_ratio);
    one.variances =
        estimates.segment(shape.at[k].residual, shape.levels) / (scaling.outcome * scaling.outcome);
    if (k == 0) continue;
    one.logits = scaling.membership_root * estimates.segment(shape.at[k].logits, shape.predictors);
  }
  if (scaling.family) {
    parameters.link =
        scaling.family->link->to_coordinates(estimates.segment(shape.link_at, shape.links));
  }
  Vector point = encode(shape, parameters);
  if (scaling.hazards) scaling.hazards->to_point(shape.hazards, estimates, 0, point);
  return point;
}

}  // namespace cogtraj::mixture
