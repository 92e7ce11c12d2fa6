#include "membership/chain.h"

namespace cogtraj::membership {

Chain record_chain(const Model& model, const ChainSettings& settings, TaskRunner& runner,
                   const std::function<Iteration()>& iterate) {
  Chain chain{Matrix(model.size(), settings.draws), Matrix(6, settings.draws)};
  for (int draw = -settings.warm_up; draw < settings.draws; ++draw) {
    Iteration last{};
    double steps = 0;
    double divergences = 0;
    for (int pass = 0; pass < settings.thin; ++pass) {
      last = iterate();
      steps += last.transition.steps;
      divergences += last.transition.divergent ? 1 : 0;
    }
    runner.advance();
    if (draw < 0) continue;
    chain.draws.col(draw) = flatten(last.parameters);
    chain.statistics.col(draw) << last.transition.acceptance, last.step_size, last.transition.depth,
        steps, divergences, last.transition.energy;
  }
  return chain;
}

Vector disperse(const Leapfrog& dynamics, const Vector& centre, RandomStream& random) {
  const double floor = dynamics.at(centre).log_density - 2 * static_cast<double>(centre.size());
  Vector shift = dynamics.root() * random.normals(centre.size());
  for (int attempt = 0; attempt < 10; ++attempt, shift /= 2) {
    if (dynamics.at(centre + shift).log_density > floor) return centre + shift;
  }
  return centre;
}

}  // namespace cogtraj::membership
