#include "progression/coordinates.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"
#include "progression/curves.h"

namespace cogtraj::progression {

namespace {

// Calls `visitor(curve, outcome)` for each outcome.
template <class Visitor>
void for_each_curve(const Parameters& parameters, const Visitor& visitor) {
  for (Index k = 0; k < parameters.model.outcomes; ++k) {
    Curve(parameters, k).visit([&](const auto& curve) { visitor(curve, k); });
  }
}

// From the coefficients of a scaled design to those of the design, and back.
void unscale(Eigen::Ref<Vector> values, const Scaling& design, double unit, double centre) {
  values = unit * values.cwiseQuotient(design.sd);
  values[0] += centre - values.dot(design.centre);
}

void rescale(Eigen::Ref<Vector> values, const Scaling& design, double unit, double centre) {
  values[0] -= centre - values.dot(design.centre);
  values = values.cwiseProduct(design.sd) / unit;
}

// Where the table keeps each entry of the covariance of the shift and the levels, or of its factor.
Index effect_at(const Model& model, Index row, Index column) {
  if (row == 0) return model.shift;
  return column == 0 ? model.at[row - 1].loading : model.at[row - 1].factor[column - 1];
}

double effect_unit(const Scalings& scalings, Index row) {
  return row == 0 ? scalings.time.sd[0] : scalings.outcome.sd[row - 1];
}

}  // namespace

Vector to_point(const Model& model, const Vector& parameters) {
  Vector point = parameters;
  for_each_curve({model, parameters},
                 [&](const auto& curve, Index k) { curve.to_point(model, k, point); });
  return point;
}

Linearised from_point(const Model& model, const Vector& point) {
  Linearised result{point, Matrix::Identity(model.size, model.size)};
  for_each_curve({model, point},
                 [&](const auto& curve, Index k) { curve.from_point(model, k, result); });
  return result;
}

Vector to_estimates(const Model& model, const Scalings& scalings, const Vector& parameters,
                    bool reported) {
  const Parameters given(model, parameters);
  const double time = scalings.time.sd[0];
  Vector values = parameters;
  values.segment(model.stage, model.stage_terms).array() *= time / scalings.stage.sd.array();
  for_each_curve(given, [&](const auto& curve, Index k) {
    const Model::Positions& at = model.at[k];
    const double unit = scalings.outcome.sd[k];
    unscale(values.segment(at.rate, model.rate_terms), scalings.rate, 1, std::log(time));
    unscale(values.segment(at.level, model.level_terms), scalings.level, unit,
            scalings.outcome.centre[k]);
    const double span = std::exp(values[at.rate]);
    const double origin = given.past_origin * given.speed[k] - given[at.location] +
                          (given.centre - given.past_origin) * time / span;
    const CurveUnits units{model.direction[k], unit, span, origin};
    if (reported) values[at.location] = curve.location_to_user(units);
    Index j = 0;
    for (const Index row : at.shape) values[row] = curve.shape_to_user(j++, given[row], units);
    values[at.brownian] = unit * std::abs(given[at.brownian]) / std::sqrt(time);
    values.segment(at.link, given.link(k).size()) =
        model.families[k].link->to_estimates(given.link(k));
    values[at.noise] = unit * std::abs(given[at.noise]);
  });

  if (model.hazards) {
    model.hazards->to_estimates(model.hazards_at, parameters, given.mean_lead(), values);
  }
  Matrix factor = Matrix::Zero(model.outcomes + 1, model.outcomes + 1);
  for (Index row = 0; row <= model.outcomes; ++row) {
    for (Index k = 0; k <= row; ++k) factor(row, k) = given[effect_at(model, row, k)];
    values[effect_at(model, row, row)] = effect_unit(scalings, row) * factor.row(row).norm();
    factor.row(row).normalize();
    for (Index k = 0; k < row; ++k) {
      values[effect_at(model, row, k)] = std::clamp(factor.row(row).dot(factor.row(k)), -1.0, 1.0);
    }
  }
  return values;
}

Vector from_estimates(const Model& model, const Scalings& scalings, const Vector& estimates) {
  const double time = scalings.time.sd[0];
  Vector values = estimates;
  values.segment(model.stage, model.stage_terms).array() *= scalings.stage.sd.array() / time;
  for_each_curve({model, estimates}, [&](const auto& curve, Index k) {
    const Model::Positions& at = model.at[k];
    const double unit = scalings.outcome.sd[k];
    rescale(values.segment(at.rate, model.rate_terms), scalings.rate, 1, std::log(time));
    rescale(values.segment(at.level, model.level_terms), scalings.level, unit,
            scalings.outcome.centre[k]);
    const CurveUnits units{model.direction[k], unit, std::exp(estimates[at.rate]), 0};
    Index j = 0;
    for (const Index row : at.shape) values[row] = curve.shape_from_user(j++, values[row], units);
    values[at.brownian] *= std::sqrt(time) / unit;
    values[at.noise] /= unit;
    auto link = values.segment(at.link, model.families[k].start.size());
    link = model.families[k].link->to_coordinates(link);
  });

  if (model.hazards) {
    model.hazards->to_point(model.hazards_at, estimates, Parameters(model, values).mean_lead(),
                            values);
  }
  const Index effects = model.outcomes + 1;
  const Matrix factor =
      covariance_factor(Matrix::NullaryExpr(effects, effects, [&](Index row, Index k) {
        return row > k ? estimates[effect_at(model, row, k)] : 1.0;
      }));
  for (Index row = 0; row < effects; ++row) {
    const double sd = estimates[effect_at(model, row, row)] / effect_unit(scalings, row);
    for (Index k = 0; k <= row; ++k) values[effect_at(model, row, k)] = sd * factor(row, k);
  }
  return values;
}

}  // namespace cogtraj::progression
