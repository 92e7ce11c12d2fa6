#pragma once

#include "core/task_runner.h"
#include "progression/model.h"
#include "progression/panel.h"

namespace cogtraj::progression {

struct Search {
  Vector start;
  // The columns span the directions in which the parameters may move.
  Matrix freedom;
  int max_iterations;
  double tolerance;
  // Whether to confirm the maximum with the observed information, and return its inverse.
  bool with_covariance;
  // Whether to make the start's exponential curves straight first.
  bool straighten;
};

struct Estimate {
  Vector parameters;
  double log_likelihood;
  // Empty unless it was asked for. Directions with no information get a very large variance.
  Matrix covariance;
  int evaluations;
  bool converged;
  // Whether the observed information shows a maximum here.
  bool confirmed;
  bool resolved;
};

Estimate estimate(const Panel& panel, const Model& model, const Search& search, TaskRunner& runner);

}  // namespace cogtraj::progression
