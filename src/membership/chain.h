#pragma once

#include <functional>

#include "core/leapfrog.h"
#include "membership/atlas.h"
#include "membership/posterior.h"

namespace cogtraj::membership {

struct ChainSettings {
  int warm_up;  // in draws, each of which is `thin` iterations
  int draws;
  int thin;
  double acceptance;
  int max_depth;
};

// The state of a chain after one iteration.
struct Iteration {
  Matrix parameters;
  Transition transition;
  double step_size;
};

// A column per draw.
struct Chain {
  Matrix draws;
  // Acceptance, step size, depth, steps, divergences and energy. The counts are totals over the
  // iterations that thinning passed over.
  Matrix statistics;
};

// Calls `iterate` through the warm-up and the draws.
Chain record_chain(const Model& model, const ChainSettings& settings, TaskRunner& runner,
                   const std::function<Iteration()>& iterate);

struct Mode {
  Matrix parameters;
  double log_mass;  // by Laplace's approximation, up to a constant
};

// The nearest maximum of the marginal posterior.
Mode find_mode(Posterior& posterior, const Matrix& start);

// Each starts at a random point around `mode`.
Chain run_hamiltonian(Posterior& posterior, const Matrix& mode, const ChainSettings& settings,
                      RandomStream& random, TaskRunner& runner);
Chain run_gibbs(Posterior& posterior, const Matrix& mode, const ChainSettings& settings,
                RandomStream& random, TaskRunner& runner);

// Every profile must have the same anchors, which the atlas's draws had too.
Chain run_jumping(Posterior& posterior, const Atlas& atlas, const Matrix& start,
                  const ChainSettings& settings, RandomStream& random, TaskRunner& runner);

// A point about one standard deviation from `centre` in each direction, but nearer if the density
// there is much lower than a normal one would be.
Vector disperse(const Leapfrog& dynamics, const Vector& centre, RandomStream& random);

}  // namespace cogtraj::membership
