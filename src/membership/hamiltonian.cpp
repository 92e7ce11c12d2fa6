#include "core/linear_algebra.h"
#include "core/no_u_turn.h"
#include "membership/chain.h"

namespace cogtraj::membership {

namespace {

Matrix parameters_at(const Model& model, const Posterior& posterior, const Vector& point) {
  return posterior.to_parameters(MatrixView(point.data(), model.rows(), model.profiles));
}

}  // namespace

Mode find_mode(const Panel& panel, Posterior& posterior, const Matrix& start) {
  ExactSum sum(panel.model.profiles, panel.most_factors, ExactSum::Wanted::kGradient);
  const Objective target = posterior.marginal(sum);
  // The mode is only a place to start from, so it need not be found closely.
  OptimiserSettings settings;
  settings.tolerance = 1e-5;
  settings.max_step = 1;
  const Optimum top = maximise(target, flatten(posterior.to_coordinates(start)), settings);
  const double log_volume = spectrum(curvature_root(target, top.point)).values.array().log().sum();
  return {parameters_at(panel.model, posterior, top.point), top.value + log_volume};
}

Chain run_hamiltonian(const Panel& panel, Posterior& posterior, const Matrix& mode,
                      const ChainSettings& settings, RandomStream& random, TaskRunner& runner) {
  ExactSum sum(panel.model.profiles, panel.most_factors, ExactSum::Wanted::kGradient);
  const Objective target = posterior.marginal(sum);
  const Vector centre = flatten(posterior.to_coordinates(mode));
  const Leapfrog dynamics(target, curvature_root(target, centre));
  NoUTurnSampler sampler(
      dynamics, disperse(dynamics, centre, random),
      {settings.warm_up * settings.thin, settings.acceptance, settings.max_depth});
  return record_chain(panel.model, settings, runner, [&]() -> Iteration {
    const Transition transition = sampler.advance(random);
    return {parameters_at(panel.model, posterior, sampler.point().position), transition,
            sampler.step_size()};
  });
}

}  // namespace cogtraj::membership
