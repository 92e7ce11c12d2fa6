#include "mixture/parameters.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cogtraj::mixture {

namespace {
// The residual SD at which its coordinate turns from a root into a log.
constexpr double kBend = 0.1;
constexpr Index kAll = ParameterTable::kShared;
}  // namespace

Shape::Shape(ParameterTable rows, Index class_count, Index predictor_count, Index effect_count,
             Index outcome_count)
    : table(std::move(rows)),
      classes(class_count),
      outcomes(outcome_count),
      processes(table.count("specific") > 0 ? 1 : outcomes),
      predictors(predictor_count),
      shared(table.count("shared", 0, kAll)),
      own(table.count("mean", 0, kAll)),
      effects(effect_count),
      moments(table.count("covariance", 0, kAll)),
      correlated(effects > 0 ? 2 * moments / effects - 1 : 1),
      levels(table.count("residual", 0, kAll)),
      links(table.count("link", 0, kAll)),
      loadings(table.count("loading", 0, kAll)),
      specifics(table.count("specific", 0, kAll)),
      serials(table.count("serial", 0, kAll)),
      decays(table.count("decay", 0, kAll)),
      shared_at(table.first("shared")),
      link_at(table.first("link", 0, kAll)),
      offset_at(table.first("offset", 0, kAll)),
      loading_at(table.first("loading", 0, kAll)),
      specific_at(table.first("specific")),
      serial_at(table.first("serial")),
      decay_at(table.first("decay")),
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
  Vector free(moments);
  for (Index a = 0, entry = 0; a < effects; ++a) {
    for (Index b = first_partner(a); b <= a; ++b) free[entry++] = square(a, b);
  }
  return free;
}

Matrix Shape::lower_triangle(const Vector& free) const {
  Matrix lower = Matrix::Zero(effects, effects);
  for (Index a = 0, entry = 0; a < effects; ++a) {
    for (Index b = first_partner(a); b <= a; ++b) lower(a, b) = free[entry++];
  }
  return lower;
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
                    point.segment(shape.hazards.effects_at, shape.hazards.effects),
                    point.segment(shape.offset_at, shape.loadings),
                    point.segment(shape.loading_at, shape.loadings),
                    point.segment(shape.specific_at, shape.specifics),
                    point.segment(shape.serial_at, shape.serials),
                    point.segment(shape.decay_at, shape.decays)};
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
  point.segment(shape.offset_at, shape.loadings) = parameters.offsets;
  point.segment(shape.loading_at, shape.loadings) = parameters.loadings;
  point.segment(shape.specific_at, shape.specifics) = parameters.specific_sds;
  point.segment(shape.serial_at, shape.serials) = parameters.serial_sds;
  point.segment(shape.decay_at, shape.decays) = parameters.log_decays;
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
