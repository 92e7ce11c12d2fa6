#include "core/optimiser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace cogtraj {

namespace {

struct Evaluation {
  Vector point;
  Vector gradient;
  double value;

  bool finite() const { return std::isfinite(value) && gradient.allFinite(); }
};

Evaluation evaluate(const Objective& objective, const Vector& point) {
  Evaluation result{point, Vector::Zero(point.size()), 0};
  result.value = objective(result.point, result.gradient);
  return result;
}

// Differences in the objective smaller than this are rounding error.
double resolution(double value) { return 1e-13 * (1 + std::abs(value)); }

// Looks for a step that meets the weak Wolfe conditions, and settles for one that only gains.
std::optional<Evaluation> line_search(const Objective& objective, const Evaluation& from,
                                      const Vector& direction, const OptimiserSettings& settings) {
  const double slope = from.gradient.dot(direction);
  const double longest = settings.max_step / direction.lpNorm<Eigen::Infinity>();
  double length = std::min(1.0, longest);
  std::optional<Evaluation> accepted;
  bool shortened = false;

  for (int trial = 0; trial < 30; ++trial) {
    const Evaluation to = evaluate(objective, from.point + length * direction);
    double gain = to.value - from.value;
    if (std::abs(gain) < settings.noise) gain = 0.5 * length * (slope + to.gradient.dot(direction));
    if (to.finite() && gain >= 1e-4 * length * slope - resolution(from.value)) {
      if (accepted && to.value < accepted->value - settings.noise) break;
      accepted = to;
      const bool still_steep = to.gradient.dot(direction) > 0.9 * slope;
      if (!still_steep || shortened || length >= longest) break;
      length = std::min(3 * length, longest);
    } else {
      if (accepted) break;
      // The peak of the parabola through both values and the starting slope.
      const double peak = to.finite() ? 0.5 * slope * length / (slope * length - gain) : 0.2;
      length *= std::clamp(peak, 0.1, 0.5);
      shortened = true;
    }
  }
  return accepted;
}

void update_curvature(Matrix& inverse_curvature, const Vector& step, const Vector& gradient_drop) {
  const double bend = step.dot(gradient_drop);
  const Vector image = inverse_curvature * gradient_drop;
  const Vector half = (0.5 * (1 + gradient_drop.dot(image) / bend) * step - image) / bend;
  inverse_curvature.noalias() += half * step.transpose();
  inverse_curvature.noalias() += step * half.transpose();
}

}  // namespace

Optimum maximise(const Objective& objective, const Vector& start, const OptimiserSettings& settings,
                 const Matrix& inverse_curvature) {
  bool unscaled = inverse_curvature.size() == 0;
  Matrix inverse = unscaled ? Matrix::Identity(start.size(), start.size()) : inverse_curvature;
  Evaluation current = evaluate(objective, start);
  if (!current.finite()) {
    return {start, -std::numeric_limits<double>::infinity(), current.gradient, inverse, 0, false};
  }

  int iteration = 0;
  bool converged = false;
  for (; iteration < settings.max_iterations; ++iteration) {
    const Vector direction = inverse * current.gradient;
    const double expected_gain = 0.5 * current.gradient.dot(direction);
    converged = expected_gain >= 0 &&
                expected_gain < std::max(settings.tolerance, resolution(current.value));
    if (converged) break;

    const std::optional<Evaluation> next =
        expected_gain > 0 ? line_search(objective, current, direction, settings) : std::nullopt;
    if (!next) {
      if (unscaled) break;
      inverse.setIdentity();
      unscaled = true;
      continue;
    }

    const Vector step = next->point - current.point;
    const Vector drop = current.gradient - next->gradient;
    if (step.dot(drop) > 1e-10 * step.norm() * drop.norm()) {
      if (unscaled) inverse *= step.dot(drop) / drop.squaredNorm();
      unscaled = false;
      update_curvature(inverse, step, drop);
    }
    current = *next;
  }
  return {current.point, current.value, current.gradient, inverse, iteration, converged};
}

Matrix numerical_information(const Objective& objective, const Vector& point, TaskRunner& runner,
                             double step) {
  Matrix columns(point.size(), point.size());
  runner.for_each(point.size(), [&](Index j) {
    const Vector shift = step * Vector::Unit(point.size(), j);
    const Evaluation below = evaluate(objective, point - shift);
    const Evaluation above = evaluate(objective, point + shift);
    columns.col(j) = (below.gradient - above.gradient) / (2 * step);
    if (!below.finite() || !above.finite()) columns.col(j).fill(std::nan(""));
  });
  return 0.5 * (columns + columns.transpose());
}

}  // namespace cogtraj
