#include "core/linear_algebra.h"
#include "core/no_u_turn.h"
#include "membership/chain.h"

namespace cogtraj::membership {

Mode find_mode(Posterior& posterior, const Matrix& start) {
  const Objective target = posterior.marginal();
  // The mode is only a place to start from, so it need not be found closely.
  OptimiserSettings settings;
  settings.tolerance = 1e-5;
  settings.max_step = 1;
  const Optimum top = maximise(target, flatten(posterior.to_coordinates(start)), settings);
  const double log_volume = spectrum(curvature_root(target, top.point)).values.array().log().sum();
  return {posterior.to_parameters(top.point), top.value + log_volume};
}

Chain run_hamiltonian(Posterior& posterior, const Matrix& mode, const ChainSettings& settings,
                      RandomStream& random, TaskRunner& runner) {
  const Objective target = posterior.marginal();
  const Vector centre = flatten(posterior.to_coordinates(mode));
  const Leapfrog dynamics(target, curvature_root(target, centre));
  NoUTurnSampler sampler(
      dynamics, disperse(dynamics, centre, random),
      {settings.warm_up * settings.thin, settings.acceptance, settings.max_depth});
  return record_chain(posterior.panel().model, settings, runner, [&]() -> Iteration {
    const Transition transition = sampler.advance(random);
    return {posterior.to_parameters(sampler.point().position), transition, sampler.step_size()};
  });
}

}  // namespace cogtraj::membership
