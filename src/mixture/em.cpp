#include "mixture/em.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj::mixture {

namespace {

// Keeps the steps of an empty class finite.
constexpr double kTinySize = 1e-6;

void update_covariances(const Shape& shape, const Expectations& expected, Parameters& parameters) {
  for (Index group = 0; group < shape.factors; ++group) {
    Matrix pooled = Matrix::Zero(shape.effects, shape.effects);
    double people = 0;
    for (Index k = group; k < shape.classes; k += shape.factors) {
      ClassParameters& one = parameters.classes[k];
      const double size = expected.classes[k].size + kTinySize;
      Matrix scatter = expected.classes[k].excess_scatter;
      scatter.diagonal().array() += size;
      const double growth = shape.scales > 0 ? scatter.diagonal().mean() / size : 1;
      one.scale *= std::sqrt(growth);
      pooled += scatter / growth;
      people += size;
    }
    pooled = shape.lower_triangle(shape.free_entries(pooled)).selfadjointView<Eigen::Lower>();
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

Vector mean_change(const Vector& score, Matrix information, double ridge) {
  information.diagonal().array() += ridge;
  const std::optional<Matrix> factor = cholesky(information);
  if (!factor) return Vector::Zero(score.size());
  return cholesky_solve(*factor, score);
}

void em_step(const Likelihood& likelihood, Parameters& parameters) {
  const Shape& shape = likelihood.shape;
  const Expectations expected = likelihood.expect(parameters);
  for (Index k = 0; k < shape.classes; ++k) {
    const ClassSums& sums = expected.classes[k];
    ClassParameters& one = parameters.classes[k];
    if (shape.own > 0) one.mean += mean_change(sums.score, sums.information, 1e-3);
    one.logits[0] += std::log((sums.size + kTinySize) / (sums.expected_size + kTinySize));
  }
  if (shape.effects > 0) update_covariances(shape, expected, parameters);
  update_residuals(shape, expected, parameters);
}

}  // namespace cogtraj::mixture
