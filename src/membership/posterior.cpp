#include "membership/posterior.h"

#include <cmath>
#include <memory>
#include <utility>

#include "membership/exact_sum.h"

namespace cogtraj::membership {

namespace {

constexpr Index kShape = survival::Weibull::kShape;
constexpr Index kScale = survival::Weibull::kLogScale;

// The log density of a value's log, and its slope.
std::pair<double, double> log_density(const PositivePrior& prior, double log_value) {
  const double decay = prior.rate > 0 ? prior.rate * std::exp(log_value) : 0;
  const double distance = log_value - prior.centre;
  return {prior.power * log_value - decay - 0.5 * prior.precision * distance * distance,
          prior.power - decay - prior.precision * distance};
}

}  // namespace

Posterior::Posterior(const Panel& panel, const Prior& prior, IntVector anchors,
                     const TaskRunner& runner)
    : panel_(panel),
      model_(panel.model),
      prior_(prior),
      anchors_(std::move(anchors)),
      likelihood_(panel, runner) {}

Matrix Posterior::to_coordinates(Matrix values) const {
  for (Index k = 0; k < model_.profiles; ++k) {
    for_each_gap(k, [&](Index row, Index intercept, bool anchored) {
      if (anchored) values(intercept, k) -= values(row, k);
      values(row, k) = std::log(values(row, k));
    });
    for (Index j = 0; j < model_.weibulls(); ++j) {
      double* const hazard = &values(model_.weibull(j), k);
      hazard[kScale] = hazard[kShape] * (prior_.log_reference - hazard[kScale]);
      hazard[kShape] = std::log(hazard[kShape]);
    }
  }
  return values;
}

Matrix Posterior::to_parameters(Matrix values) const {
  values.resize(model_.rows, model_.profiles);
  for (Index k = 0; k < model_.profiles; ++k) {
    for_each_gap(k, [&](Index row, Index intercept, bool anchored) {
      values(row, k) = std::exp(values(row, k));
      if (anchored) values(intercept, k) += values(row, k);
    });
    for (Index j = 0; j < model_.weibulls(); ++j) {
      double* const hazard = &values(model_.weibull(j), k);
      hazard[kShape] = std::exp(hazard[kShape]);
      hazard[kScale] = prior_.log_reference - hazard[kScale] / hazard[kShape];
    }
  }
  return values;
}

double Posterior::add_prior(const Matrix& parameters, Matrix& gradient) const {
  const Matrix centred = parameters.colwise() - prior_.mean;
  const Matrix weighted = prior_.precision.lazyProduct(centred);
  gradient -= weighted;
  double value = -0.5 * weighted.cwiseProduct(centred).sum();
  for (Index i = 0; i < model_.weibulls() * model_.profiles; ++i) {
    const Index j = i / model_.profiles, k = i % model_.profiles;
    const double* const hazard = &parameters(model_.weibull(j), k);
    const auto [of_shape, shape_slope] = log_density(prior_.shape, std::log(hazard[kShape]));
    const auto [of_scale, scale_slope] = log_density(prior_.scale, hazard[kScale]);
    value += of_shape - std::log(hazard[kShape]) + of_scale;
    gradient(model_.weibull(j) + kShape, k) += (shape_slope - 1) / hazard[kShape];
    gradient(model_.weibull(j) + kScale, k) += scale_slope;
  }
  return value;
}

double Posterior::change_variables(const Matrix& parameters, Matrix& gradient) const {
  double log_jacobian = 0;
  for (Index k = 0; k < model_.profiles; ++k) {
    for_each_gap(k, [&](Index row, Index intercept, bool anchored) {
      const double gap = parameters(row, k);
      gradient(row, k) = gap * (gradient(row, k) + (anchored ? gradient(intercept, k) : 0)) + 1;
      log_jacobian += std::log(gap);
    });
    for (Index j = 0; j < model_.weibulls(); ++j) {
      // These two changes have Jacobians of shape and 1 / shape, which cancel.
      const double* const hazard = &parameters(model_.weibull(j), k);
      double* const slope = &gradient(model_.weibull(j), k);
      slope[kShape] =
          hazard[kShape] * slope[kShape] + (prior_.log_reference - hazard[kScale]) * slope[kScale];
      slope[kScale] /= -hazard[kShape];
    }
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

Objective Posterior::marginal() {
  auto sum =
      std::make_shared<ExactSum>(model_.profiles, panel_.most_factors, ExactSum::Wanted::kGradient);
  return [this, sum](const Vector& point, Vector& gradient) {
    const auto mixer = [&](Index, Workspace& work) { sum->integrate(work); };
    Matrix slopes;
    const double value = evaluate(point, mixer, Likelihood::Factors::kUsed, slopes);
    gradient = flatten(slopes);
    return value;
  };
}

std::function<double(const Vector&)> Posterior::marginal_height() {
  auto sum =
      std::make_shared<ExactSum>(model_.profiles, panel_.most_factors, ExactSum::Wanted::kValue);
  return [this, sum](const Vector& point) {
    const auto mixer = [&](Index, Workspace& work) { sum->integrate(work); };
    Matrix unused;
    return evaluate(point, mixer, Likelihood::Factors::kValueOnly, unused);
  };
}

}  // namespace cogtraj::membership
