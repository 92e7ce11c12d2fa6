#pragma once

#include "core/optimiser.h"
#include "core/task_runner.h"
#include "mixture/pass.h"

namespace cogtraj::mixture {

// One class's sums, totalled over people. SumLayout defines them.
struct ClassSums {
  double size;
  double people;
  double expected_size;  // by the membership model
  Vector score;
  Matrix information;
  // The gradients in the covariance of the random effects, and in each log residual variance.
  Matrix covariance_gradient;
  Vector variance_gradient;
  Vector visits;
};

struct Expectations {
  double log_likelihood;
  std::vector<ClassSums> classes;
};

// The log-likelihood of a model for a cohort, on the working scale.
struct Likelihood {
  Shape shape;
  const PackedCohort& cohort;
  TaskRunner& runner;

  double evaluate(const Vector& point, Vector& gradient) const;
  Objective objective() const;
  Expectations expect(const Parameters& parameters) const;

  // Each person's gradient, times their weight, in a row; and the cross-product of those rows.
  Matrix scores(const Vector& point) const;
  Matrix score_products(const Vector& point) const;

  Likelihood with_classes(Index count) const { return {shape.with_classes(count), cohort, runner}; }
};

}  // namespace cogtraj::mixture
