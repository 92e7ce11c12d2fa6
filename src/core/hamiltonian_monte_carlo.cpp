#include "core/hamiltonian_monte_carlo.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cogtraj {

namespace {

// More than a quarter turn of a normal target's orbit: overshooting the conditional mean speeds up
// a Gibbs sampler, as over-relaxation does. The time varies so that no orbit closes on itself.
constexpr double kShortestTime = 1.6;
constexpr double kLongestTime = 2.8;
constexpr double kMostSteps = 12;

}  // namespace

HamiltonianMonteCarlo::HamiltonianMonteCarlo(Leapfrog dynamics, int warm_up, double acceptance)
    : dynamics_(std::move(dynamics)),
      warm_up_(warm_up, acceptance, WarmUp::Target::kChanging, dynamics_.root().rows()) {}

Transition HamiltonianMonteCarlo::advance(Vector& position, RandomStream& random) {
  PhasePoint current = dynamics_.at(position);
  current.momentum = random.normals(position.size());
  const double time = kShortestTime + (kLongestTime - kShortestTime) * random.uniform();
  const double steps = std::clamp(std::round(time / dynamics_.step_size()), 1.0, kMostSteps);

  PhasePoint proposal = current;
  Transition transition;
  bool usable = true;
  int whole_steps = 0;
  for (; usable && transition.steps < steps; ++transition.steps) {
    const StepResult result = dynamics_.step(proposal, 1);
    transition.divergent = result == StepResult::kDivergent;
    usable = !transition.divergent && result != StepResult::kIrreversible;
    whole_steps += result == StepResult::kWhole ? 1 : 0;
  }
  const double chance = usable ? std::min(1.0, std::exp(current.energy() - proposal.energy())) : 0;
  if (random.uniform() < chance) current = std::move(proposal);

  position = current.position;
  transition.acceptance = chance * whole_steps / steps;
  transition.energy = current.energy();
  warm_up_.learn(current, transition.acceptance, dynamics_);
  return transition;
}

}  // namespace cogtraj
