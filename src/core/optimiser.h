#pragma once

#include <functional>

#include "core/task_runner.h"
#include "core/types.h"

namespace cogtraj {

// Returns the value at `point` and fills `gradient`, which arrives with the right size. A value
// that is not finite marks a point outside the domain.
using Objective = std::function<double(const Vector& point, Vector& gradient)>;

struct OptimiserSettings {
  int max_iterations = 500;
  // Converged once a further Newton step is expected to gain less than this.
  double tolerance = 1e-9;
  // No coordinate moves further than this in one iteration, so parameters should be of order one.
  double max_step = 2;
  // Differences of the value below this may be its error, so such steps are judged by the gradient.
  double noise = 0;
};

struct Optimum {
  Vector point;
  double value;
  Vector gradient;
  // The running estimate of the inverse of the negative Hessian: a warm start for the next search.
  Matrix inverse_curvature;
  int iterations;
  bool converged;
};

// BFGS. A good `inverse_curvature`, such as the inverse outer product of the scores, saves most of
// the iterations; leave it empty to start from steepest ascent.
Optimum maximise(const Objective& objective, const Vector& start,
                 const OptimiserSettings& settings = {}, const Matrix& inverse_curvature = {});

// The negative Hessian, by central differences of the gradient. Each column is a task.
Matrix numerical_information(const Objective& objective, const Vector& point, TaskRunner& runner,
                             double step = 1e-5);

}  // namespace cogtraj
