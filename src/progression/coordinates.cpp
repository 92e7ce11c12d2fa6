#include "progression/coordinates.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"
#include "progression/curves.h"

namespace cogtraj::progression {

namespace {

// Calls `visitor(curve, given, outcome)` for each outcome of each subtype, whose parameters are
// `given`.
template <class Visitor>
void for_each_curve(const Model& model, const Vector& values, const Visitor& visitor) {
  for (Index subtype = 0; subtype < model.subtypes; ++subtype) {
    const Model own = model.of_subtype(subtype);
    const Parameters given(own, values);
    for (Index k = 0; k < model.outcomes; ++k) {
      Curve(given, k).visit([&](const auto& curve) { visitor(curve, given, k); });
    }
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

// The random effects are any pace, the shift, and then the levels.
struct Effects {
  Effects(const Model& shape, const Scalings& scalings)
      : model(shape),
        before(model.random_pace ? 1 : 0),
        count(before + 1 + model.outcomes),
        units(Vector::Ones(count)) {
    units[before] = scalings.time.sd[0];
    units.tail(model.outcomes) = scalings.outcome.sd;
  }

  // Where the table keeps an entry of their covariance, or of its factor.
  Index at(Index row, Index column) const {
    if (row < before) return model.pace_sd;
    if (row == before) return column < before ? model.pace_shift : model.shift;
    const Model::Positions& level = model.at[row - before - 1];
    if (column < before) return level.pace_loading;
    return column == before ? level.loading : level.factor[column - before - 1];
  }

  const Model& model;
  Index before, count;
  Vector units;
};

}  // namespace

Vector to_point(const Model& model, const Vector& parameters) {
  Vector point = parameters;
  for_each_curve(model, parameters, [&](const auto& curve, const Parameters& own, Index k) {
    curve.to_point(own.model, k, point);
  });
  return point;
}

Linearised from_point(const Model& model, const Vector& point) {
  Linearised result{point, Matrix::Identity(model.size, model.size)};
  for_each_curve(model, point, [&](const auto& curve, const Parameters& own, Index k) {
    curve.from_point(own.model, k, result);
  });
  return result;
}

Vector to_estimates(const Model& model, const Scalings& scalings, const Vector& parameters,
                    bool reported) {
  const double time = scalings.time.sd[0];
  Vector values = parameters;
  values.segment(model.stage, model.stage_terms).array() *= time / scalings.stage.sd.array();
  values.segment(model.pace, model.pace_terms).array() /= scalings.pace.sd.array();
  for_each_curve(model, parameters, [&](const auto& curve, const Parameters& given, Index k) {
    const Model::Positions& at = given.model.at[k];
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
    model.hazards->to_estimates(model.hazards_at, parameters,
                                Parameters(model, parameters).mean_lead(), values);
  }
  const Effects effects(model, scalings);
  Matrix factor = Matrix::Zero(effects.count, effects.count);
  for (Index row = 0; row < effects.count; ++row) {
    for (Index k = 0; k <= row; ++k) factor(row, k) = parameters[effects.at(row, k)];
    values[effects.at(row, row)] = effects.units[row] * factor.row(row).norm();
    factor.row(row).normalize();
    for (Index k = 0; k < row; ++k)
      values[effects.at(row, k)] = std::clamp(factor.row(row).dot(factor.row(k)), -1.0, 1.0);
  }
  return values;
}

Vector from_estimates(const Model& model, const Scalings& scalings, const Vector& estimates) {
  const double time = scalings.time.sd[0];
  Vector values = estimates;
  values.segment(model.stage, model.stage_terms).array() *= scalings.stage.sd.array() / time;
  values.segment(model.pace, model.pace_terms).array() *= scalings.pace.sd.array();
  for_each_curve(model, estimates, [&](const auto& curve, const Parameters& given, Index k) {
    const Model::Positions& at = given.model.at[k];
    const double unit = scalings.outcome.sd[k];
    rescale(values.segment(at.rate, model.rate_terms), scalings.rate, 1, std::log(time));
    rescale(values.segment(at.level, model.level_terms), scalings.level, unit,
            scalings.outcome.centre[k]);
    const CurveUnits units{model.direction[k], unit, std::exp(estimates[at.rate]), 0};
    Index j = 0;
    for (const Index row : at.shape) values[row] = curve.shape_from_user(j++, values[row], units);
    values[at.brownian] = given[at.brownian] * std::sqrt(time) / unit;
    values[at.noise] = given[at.noise] / unit;
    values.segment(at.link, given.link(k).size()) =
        model.families[k].link->to_coordinates(given.link(k));
  });

  if (model.hazards) {
    model.hazards->to_point(model.hazards_at, estimates, Parameters(model, values).mean_lead(),
                            values);
  }
  const Effects effects(model, scalings);
  const Matrix factor =
      covariance_factor(Matrix::NullaryExpr(effects.count, effects.count, [&](Index row, Index k) {
        return row > k ? estimates[effects.at(row, k)] : 1.0;
      }));
  for (Index row = 0; row < effects.count; ++row) {
    const double sd = estimates[effects.at(row, row)] / effects.units[row];
    for (Index k = 0; k <= row; ++k) values[effects.at(row, k)] = sd * factor(row, k);
  }
  return values;
}

}  // namespace cogtraj::progression
