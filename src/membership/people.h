#pragma once

#include "core/random.h"
#include "core/task_runner.h"
#include "membership/panel.h"

// What posterior draws, a column each, say about each person.

namespace cogtraj::membership {

// Fills a row per draw and a column per person, with the weights integrated out: exactly, in blocks
// of up to `most_exact` factors. Returns each person's Monte Carlo error.
Vector person_log_likelihoods(const Panel& panel, const MatrixView& draws, Index most_exact,
                              const RandomStream& random, TaskRunner& runner,
                              Eigen::Map<Matrix> result);

// Each has a row per draw, and a column per profile within person.
struct PersonWeights {
  Matrix expected;  // given the draw's parameters
  Matrix draws;     // empty unless they are wanted
};

// Blocks with more than `most_exact` factors get Gibbs sweeps in place of the exact sum.
PersonWeights person_weights(const Panel& panel, const MatrixView& draws, Index most_exact,
                             bool draw_them, const RandomStream& random, TaskRunner& runner);

}  // namespace cogtraj::membership
