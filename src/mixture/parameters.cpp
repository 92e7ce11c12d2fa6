#include "mixture/parameters.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cogtraj::mixture {

namespace {
// The residual SD at which its coordinate turns from a root into a log.
constexpr double kBend = 0.1;
}  // namespace

Shape::Shape(ParameterTable rows, Index class_count, Index predictor_count, Index effect_count)
    : table(std::move(rows)),
      classes(class_count),
      predictors(predictor_count),
      shared(table.count("shared")),
      own(table.count("mean")),
      effects(effect_count),
      moments(table.count("covariance")),
      levels(table.count("residual")),
      links(table.count("link")),
      shared_at(table.first("shared")),
      link_at(table.first("link")),
      hazards(table, classes) {
  for (Index k = 0; k < classes; ++k) {
    at.push_back({table.first("mean", k), table.first("covariance", k), table.first("ratio", k),
                  table.first("residual", k), table.first("membership", k)});
    if (k == 0 || at[k].factor != at[0].factor) ++factors;
    if (k == 0 || at[k].residual != at[0].residual) ++residuals;
    scales += table.count("ratio", k);
  }
}

Vector Shape::free_entries(const Matrix& square) const {
  return diagonal() ? Vector(square.diagonal()) : pack_triangle(square);
}

Matrix Shape::lower_triangle(const Vector& free) const {
  return diagonal() ? Matrix(free.asDiagonal()) : unpack_lower(free, effects);
}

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
  Parameters result{point.segment(shape.shared_at, shape.shared),
                    std::vector<ClassParameters>(shape.classes),
                    point.segment(shape.link_at, shape.links),
                    point.segment(shape.hazards.effects_at, shape.hazards.effects)};
  for (Index k = 0; k < shape.classes; ++k) {
    ClassParameters& one = result.classes[k];
    one.mean = point.segment(shape.at[k].mean, shape.own);
    one.factor = shape.lower_triangle(point.segment(shape.at[k].factor, shape.moments));
    one.scale = shape.scales > 0 ? point[shape.at[k].scale] : 1;
    one.variances = point.segment(shape.at[k].residual, shape.levels).unaryExpr(&residual_variance);
    one.baselines = shape.hazards.of_class(point, k);
    one.logits.setZero(shape.predictors);
    if (k > 0) one.logits = point.segment(shape.at[k].logits, shape.predictors);
  }
  return result;
}

Vector encode(const Shape& shape, const Parameters& parameters) {
  Vector point(shape.size());
  point.segment(shape.shared_at, shape.shared) = parameters.shared;
  point.segment(shape.link_at, shape.links) = parameters.link;
  point.segment(shape.hazards.effects_at, shape.hazards.effects) = parameters.hazard_effects;
  for (Index k = 0; k < shape.classes; ++k) {
    const ClassParameters& one = parameters.classes[k];
    point.segment(shape.at[k].mean, shape.own) = one.mean;
    point.segment(shape.at[k].factor, shape.moments) = shape.free_entries(one.factor);
    if (shape.scales > 0) point[shape.at[k].scale] = one.scale;
    point.segment(shape.at[k].residual, shape.levels) =
        one.variances.unaryExpr(&residual_coordinate);
    shape.hazards.set_class(point, k, one.baselines, parameters.classes[0].baselines);
    if (k == 0) continue;
    point.segment(shape.at[k].logits, shape.predictors) = one.logits - parameters.classes[0].logits;
  }
  return point;
}

}  // namespace cogtraj::mixture
