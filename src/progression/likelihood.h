#pragma once

#include "core/task_runner.h"
#include "progression/model.h"
#include "progression/panel.h"

namespace cogtraj::progression {

struct Likelihood {
  double value;
  Vector gradient;
  // The sum over people of the outer product of their gradients; empty unless asked for.
  Matrix outer_scores;
  // Whether everybody's integral reached its accuracy.
  bool resolved;
  // The mean number of quadrature nodes for a person.
  double nodes;
};

Likelihood log_likelihood(const Panel& panel, const Parameters& parameters, bool with_outer_scores,
                          TaskRunner& runner);

}  // namespace cogtraj::progression
