#include "progression/chart.h"

#include <cmath>

namespace cogtraj::progression {

namespace {

// An exponential curve's exp(-rate) is this plus a square, so that the ridge ends at an ordinary
// point before the arithmetic loses its precision.
constexpr double kLeastCurvature = 1e-3;

void place_rate(Index rate, ChartPoint& point) {
  const double root = point.parameters[rate];
  const double curvature = kLeastCurvature + root * root;
  point.parameters[rate] = -std::log(curvature);
  point.jacobian(rate, rate) = -2 * root / curvature;
}

// Along the ridge, a lone outcome's shift grows as the square root of exp(rate).
double shift_power(const Model& model) {
  return model.curve == CurveKind::kExponential && model.outcomes == 1 ? 0.5 : 0;
}

void place_exponential(const Model& model, Index outcome, ChartPoint& point) {
  auto& [parameters, jacobian] = point;
  const Index location = model.location(outcome);
  const double slope = model.direction[outcome] * std::exp(parameters[location]);
  parameters[model.loading(outcome)] -= slope * parameters[model.shift()];
  jacobian.row(model.loading(outcome)) -= slope * jacobian.row(model.shift());
  jacobian(model.loading(outcome), location) -= slope * parameters[model.shift()];

  parameters[location] += parameters[model.rate(outcome)];
  jacobian.row(location) += jacobian.row(model.rate(outcome));

  const double height = model.direction[outcome] * std::exp(parameters[location]);
  parameters[model.level(outcome)] -= height;
  jacobian.row(model.level(outcome)) -= height * jacobian.row(location);
}

void place_logistic(const Model& model, Index outcome, ChartPoint& point) {
  auto& [parameters, jacobian] = point;
  const Index location = model.location(outcome);
  const Index angle = model.shape(outcome) + 1;
  const double stretch = 1 + asymmetry(parameters[angle]);
  const double slope = asymmetry_slope(parameters[angle]);
  parameters[model.rate(outcome)] -= std::log(stretch);
  jacobian(model.rate(outcome), angle) = -slope / stretch;
  jacobian(location, angle) = slope * parameters[location];
  jacobian(location, location) = stretch;
  parameters[location] *= stretch;
}

}  // namespace

Vector to_coordinates(const Model& model, const Vector& parameters) {
  Vector coordinates = parameters;
  coordinates[model.shift()] *= std::exp(-shift_power(model) * parameters[model.rate(0)]);
  for (Index k = 0; k < model.outcomes; ++k) {
    const Index location = model.location(k);
    if (model.curve == CurveKind::kExponential) {
      const double curvature = std::exp(-parameters[model.rate(k)]);
      coordinates[model.rate(k)] = std::sqrt(std::fmax(curvature - kLeastCurvature, 0));
      coordinates[location] -= parameters[model.rate(k)];
      coordinates[model.level(k)] += model.direction[k] * std::exp(parameters[location]);
      coordinates[model.loading(k)] +=
          model.direction[k] * std::exp(coordinates[location]) * parameters[model.shift()];
    } else if (model.curve == CurveKind::kLogistic) {
      const double stretch = 1 + asymmetry(parameters[model.shape(k) + 1]);
      coordinates[model.rate(k)] += std::log(stretch);
      coordinates[location] /= stretch;
    }
  }
  return coordinates;
}

void straighten(const Model& model, Vector& coordinates) {
  for (Index k = 0; k < model.outcomes; ++k) coordinates[model.rate(k)] = 0;
}

ChartPoint from_coordinates(const Model& model, const Vector& coordinates) {
  ChartPoint point{coordinates, Matrix::Identity(model.size(), model.size())};
  for (Index k = 0; k < model.outcomes; ++k) {
    if (model.curve == CurveKind::kExponential) place_rate(model.rate(k), point);
  }
  const Index shift = model.shift();
  const double stretch = std::exp(shift_power(model) * point.parameters[model.rate(0)]);
  point.parameters[shift] *= stretch;
  point.jacobian(shift, shift) = stretch;
  point.jacobian.row(shift) +=
      shift_power(model) * point.parameters[shift] * point.jacobian.row(model.rate(0));
  for (Index k = 0; k < model.outcomes; ++k) {
    if (model.curve == CurveKind::kExponential) place_exponential(model, k, point);
    if (model.curve == CurveKind::kLogistic) place_logistic(model, k, point);
  }
  return point;
}

}  // namespace cogtraj::progression
