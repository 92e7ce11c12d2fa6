#pragma once

#include "core/leapfrog.h"
#include "core/warm_up.h"

namespace cogtraj {

// Hamiltonian updates of one block of a Gibbs sampler, whose target changes between calls. Each
// proposal is a few leapfrog steps. It tunes itself during the first `warm_up` calls of advance().
class HamiltonianMonteCarlo {
 public:
  HamiltonianMonteCarlo(Leapfrog dynamics, int warm_up, double acceptance);

  Transition advance(Vector& position, RandomStream& random);
  double step_size() const { return dynamics_.step_size(); }

 private:
  Leapfrog dynamics_;
  WarmUp warm_up_;
};

}  // namespace cogtraj
