#include "mixture/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj::mixture {

namespace {
// The residual SD at which its coordinate turns from a root into a log.
constexpr double kBend = 0.1;
}  // namespace

double residual_variance(double coordinate) {
  const double sd = kBend * std::sinh(coordinate);
  return kVarianceFloor + sd * sd;
}

double residual_variance_slope(double coordinate) {
  return kBend * kBend * std::sinh(2 * coordinate);
}

double residual_coordinate(double variance) {
  return std::asinh(std::sqrt(std::max(variance - kVarianceFloor, 0.0)) / kBend);
}

Parameters decode(const Shape& shape, const Vector& point) {
  Parameters result{point.head(shape.shared), std::vector<ClassParameters>(shape.classes)};
  for (Index k = 0; k < shape.classes; ++k) {
    ClassParameters& one = result.classes[k];
    one.mean = point.segment(shape.mean_at(k), shape.own);
    one.factor = unpack_lower(point.segment(shape.factor_at(k), triangle_size(shape.effects)),
                              shape.effects);
    one.scale = shape.scales() > 0 ? point[shape.scale_at(k)] : 1;
    one.variances = point.segment(shape.residual_at(k), shape.levels).unaryExpr(&residual_variance);
    one.logits.setZero(shape.predictors);
    if (k > 0) one.logits = point.segment(shape.logit_at(k), shape.predictors);
  }
  return result;
}

Vector encode(const Shape& shape, const Parameters& parameters) {
  Vector point(shape.size());
  point.head(shape.shared) = parameters.shared;
  for (Index k = 0; k < shape.classes; ++k) {
    const ClassParameters& one = parameters.classes[k];
    point.segment(shape.mean_at(k), shape.own) = one.mean;
    point.segment(shape.factor_at(k), triangle_size(shape.effects)) = pack_triangle(one.factor);
    if (shape.scales() > 0) point[shape.scale_at(k)] = one.scale;
    point.segment(shape.residual_at(k), shape.levels) =
        one.variances.unaryExpr(&residual_coordinate);
    if (k == 0) continue;
    point.segment(shape.logit_at(k), shape.predictors) = one.logits - parameters.classes[0].logits;
  }
  return point;
}

Vector reorder_classes(const Shape& shape, const Vector& point, const IntVector& order) {
  const Parameters before = decode(shape, point);
  Parameters after = before;
  for (Index k = 0; k < shape.classes; ++k) after.classes[k] = before.classes[order[k]];
  return encode(shape, after);
}

Matrix covariance_factor(const Matrix& covariance) {
  Matrix inside = covariance;
  inside.diagonal().array() += 1e-10 * covariance.trace() + 1e-14;
  return cholesky(inside).value_or(Matrix::Constant(inside.rows(), inside.cols(), std::nan("")));
}

}  // namespace cogtraj::mixture
