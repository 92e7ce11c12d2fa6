#include "mixture/em.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj::mixture {

namespace {

// Keeps the steps of an empty class finite.
constexpr double kTinySize = 1e-6;

// The expected sum of squares of a class's random effects, in units of their present factor.
Matrix standardised_scatter(const ClassParameters& one, const ClassSums& sums) {
  Matrix scatter =
      2 * one.scale * one.scale *
      one.factor.transpose().lazyProduct(sums.covariance_gradient.lazyProduct(one.factor));
  scatter.diagonal().array() += sums.size + kTinySize;
  return scatter;
}

void update_covariances(const Shape& shape, const Expectations& expected, Parameters& parameters) {
  for (Index group = 0; group < shape.factors; ++group) {
    Matrix pooled = Matrix::Zero(shape.effects, shape.effects);
    double people = 0;
    for (Index k = group; k < shape.classes; k += shape.factors) {
      ClassParameters& one = parameters.classes[k];
      const double size = expected.classes[k].size + kTinySize;
      const Matrix scatter = standardised_scatter(one, expected.classes[k]);
      const double growth = shape.scales > 0 ? scatter.diagonal().mean() / size : 1;
      one.scale *= std::sqrt(growth);
      pooled += scatter / growth;
      people += size;
    }
    if (shape.diagonal()) pooled = shape.lower_triangle(pooled.diagonal());
    const Matrix factor =
        parameters.classes[group].factor.lazyProduct(covariance_factor(pooled / people));
    for (Index k = group; k < shape.classes; k += shape.factors) {
      parameters.classes[k].factor = factor;
    }
  }
}

void update_residuals(const Shape& shape, const Expectations& expected, Parameters& parameters) {
  for (Index group = 0; group < shape.residuals; ++group) {
    for (Index level = 0; level < shape.levels; ++level) {
      double gradient = 0;
      double visits = kTinySize;
      for (Index k = group; k < shape.classes; k += shape.residuals) {
        gradient += expected.classes[k].variance_gradient[level];
        visits += expected.classes[k].visits[level];
      }
      for (Index k = group; k < shape.classes; k += shape.residuals) {
        double& variance = parameters.classes[k].variances[level];
        variance = std::max(variance * (1 + 2 * gradient / visits), 2 * kVarianceFloor);
      }
    }
  }
}

}  // namespace

Vector mean_change(const PackedCohort& cohort, const Vector& score, const Matrix& information,
                   double ridge) {
  const Matrix& map = cohort.mean_map;
  Matrix precision = map.transpose() * information * map;
  precision.diagonal().array() += ridge;
  const std::optional<Matrix> factor = cholesky(precision);
  if (!factor) return Vector::Zero(map.cols());
  return cholesky_solve(*factor, map.transpose().lazyProduct(score));
}

void em_step(const Likelihood& likelihood, Parameters& parameters) {
  const Shape& shape = likelihood.shape;
  const Expectations expected = likelihood.expect(parameters);
  for (Index k = 0; k < shape.classes; ++k) {
    const ClassSums& sums = expected.classes[k];
    ClassParameters& one = parameters.classes[k];
    if (shape.own > 0)
      one.mean += mean_change(*likelihood.cohort, sums.score, sums.information, 1e-3);
    one.logits[0] += std::log((sums.size + kTinySize) / (sums.expected_size + kTinySize));
  }
  if (shape.effects > 0) update_covariances(shape, expected, parameters);
  update_residuals(shape, expected, parameters);
}

}  // namespace cogtraj::mixture
