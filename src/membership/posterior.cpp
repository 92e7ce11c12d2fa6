#include "membership/posterior.h"

#include <cmath>
#include <utility>

namespace cogtraj::membership {

namespace {

// The log density of a value's log, and its slope.
std::pair<double, double> log_density(const PositivePrior& prior, double log_value) {
  const double decay = prior.rate > 0 ? prior.rate * std::exp(log_value) : 0;
  const double distance = log_value - prior.centre;
  return {prior.power * log_value - decay - 0.5 * prior.precision * distance * distance,
          prior.power - decay - prior.precision * distance};
}

double add_normal(const Matrix& precision, const Matrix& parameters, Index first_row,
                  Matrix& gradient) {
  const Matrix values = parameters.middleRows(first_row, precision.rows());
  const Matrix pull = precision.lazyProduct(values);
  gradient.middleRows(first_row, precision.rows()) -= pull;
  return -0.5 * pull.cwiseProduct(values).sum();
}

}  // namespace

Posterior::Posterior(const Panel& panel, const Prior& prior, IntVector anchors,
                     const TaskRunner& runner)
    : model_(panel.model),
      prior_(prior),
      anchors_(std::move(anchors)),
      likelihood_(panel, runner) {}

Matrix Posterior::to_coordinates(const Matrix& parameters) const {
  Matrix coordinates = parameters;
  for (Index k = 0; k < model_.profiles; ++k) {
    for (Index m = 1; m + 1 < model_.states; ++m) {
      coordinates(model_.gap(m), k) = std::log(parameters(model_.gap(m), k));
      if (m <= anchors_[k]) coordinates(0, k) -= parameters(model_.gap(m), k);
    }
    if (!model_.survival) continue;
    const double shape = parameters(model_.shape(), k);
    coordinates(model_.shape(), k) = std::log(shape);
    coordinates(model_.log_scale(), k) =
        shape * (prior_.log_reference - parameters(model_.log_scale(), k));
  }
  return coordinates;
}

Matrix Posterior::to_parameters(const Matrix& coordinates) const {
  Matrix parameters = coordinates;
  for (Index k = 0; k < model_.profiles; ++k) {
    for (Index m = 1; m + 1 < model_.states; ++m) {
      parameters(model_.gap(m), k) = std::exp(coordinates(model_.gap(m), k));
      if (m <= anchors_[k]) parameters(0, k) += parameters(model_.gap(m), k);
    }
    if (!model_.survival) continue;
    const double shape = std::exp(coordinates(model_.shape(), k));
    parameters(model_.shape(), k) = shape;
    parameters(model_.log_scale(), k) =
        prior_.log_reference - coordinates(model_.log_scale(), k) / shape;
  }
  return parameters;
}

double Posterior::add_prior(const Matrix& parameters, Matrix& gradient) const {
  double value =
      add_normal(prior_.trajectory_precision, parameters, 0, gradient) +
      add_normal(prior_.membership_precision, parameters, model_.coefficient(0), gradient);
  for (Index k = 0; model_.survival && k < model_.profiles; ++k) {
    const double shape = parameters(model_.shape(), k);
    const auto [of_shape, shape_slope] = log_density(prior_.shape, std::log(shape));
    const auto [of_scale, scale_slope] =
        log_density(prior_.scale, parameters(model_.log_scale(), k));
    value += of_shape - std::log(shape) + of_scale;
    gradient(model_.shape(), k) += (shape_slope - 1) / shape;
    gradient(model_.log_scale(), k) += scale_slope;
  }
  return value;
}

double Posterior::change_variables(const Matrix& parameters, Matrix& gradient) const {
  double log_jacobian = 0;
  for (Index k = 0; k < model_.profiles; ++k) {
    for (Index m = 1; m + 1 < model_.states; ++m) {
      const double gap = parameters(model_.gap(m), k);
      double& slope = gradient(model_.gap(m), k);
      slope = gap * (slope + (m <= anchors_[k] ? gradient(0, k) : 0)) + 1;
      log_jacobian += std::log(gap);
    }
    if (!model_.survival) continue;
    // These two changes have Jacobians of shape and 1 / shape, which cancel.
    const double shape = parameters(model_.shape(), k);
    const double log_age = prior_.log_reference - parameters(model_.log_scale(), k);
    double& by_scale = gradient(model_.log_scale(), k);
    gradient(model_.shape(), k) = shape * gradient(model_.shape(), k) + log_age * by_scale;
    by_scale /= -shape;
  }
  return log_jacobian;
}

double Posterior::evaluate(const Matrix& coordinates, const Likelihood::Mixer& mixer,
                           Likelihood::Factors factors, Matrix& gradient) {
  const Matrix parameters = to_parameters(coordinates);
  double value = likelihood_.evaluate(parameters, mixer, factors, gradient);
  value += add_prior(parameters, gradient);
  return value + change_variables(parameters, gradient);
}

Objective Posterior::marginal(ExactSum& sum) {
  return [this, &sum](const Vector& point, Vector& gradient) {
    Matrix slopes;
    const double value = evaluate(
        MatrixView(point.data(), model_.rows(), model_.profiles),
        [&](Index, Workspace& work) { sum.integrate(work); }, Likelihood::Factors::kUsed, slopes);
    gradient = VectorView(slopes.data(), slopes.size());
    return value;
  };
}

}  // namespace cogtraj::membership
