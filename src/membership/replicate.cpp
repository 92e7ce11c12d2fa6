#include "membership/replicate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cogtraj::membership {

namespace {

// Draws the profile of a person's next factor from Polya's urn, which integrates the weights out.
Index draw_profile(const Vector& chances, Vector& urn, RandomStream& random) {
  const Index profile = random.categorical(chances.data(), chances.size());
  urn[profile] += 1;
  return profile;
}

double draw_death(const Model& model, const MatrixView& parameters, double entry, Vector& urn,
                  RandomStream& random) {
  const auto shape = parameters.row(model.shape()).transpose().array();
  const auto log_scale = parameters.row(model.log_scale()).transpose().array();
  Eigen::ArrayXd hazard = Eigen::ArrayXd::Zero(model.profiles);
  if (entry > 0) hazard = (shape * (std::log(entry) - log_scale)).min(700).exp();
  const Index k = draw_profile(urn.array() * (hazard.minCoeff() - hazard).exp(), urn, random);
  const double log_death = log_scale[k] + std::log(hazard[k] + random.exponential()) / shape[k];
  return std::max(entry, std::exp(log_death));
}

Index draw_state(const Model& model, const double* profile, const MatrixView& terms, Index row,
                 RandomStream& random) {
  const double uniform = random.uniform();
  double latent = profile[0] + std::log(uniform / (1 - uniform));
  for (Index t = 0; t < model.terms; ++t) latent += profile[Model::slope(t)] * terms(row, t);
  Index state = 0;
  while (latent > 0 && ++state + 1 < model.states) latent -= profile[model.gap(state)];
  return state;
}

}  // namespace

Replicate replicate_cohort(const Model& model, const Plan& plan, const MatrixView& parameters,
                           RandomStream& random) {
  const Observations& people = plan.people;
  const double never = std::numeric_limits<double>::infinity();
  Replicate result{IntVector::Constant(people.layout.rows(), -1),
                   Vector::Constant(people.layout.people(), never)};
  const Matrix log_concentrations = people.covariates * parameters.bottomRows(model.covariates);
  Vector urn(model.profiles);
  for (Index person = 0; person < people.layout.people(); ++person) {
    urn = log_concentrations.row(person).array().max(-100).min(100).exp();
    if (model.survival) {
      const double death = draw_death(model, parameters, people.entry[person], urn, random);
      if (death <= people.exit[person]) result.deaths[person] = death;
    }
    for (Index visit = 0; visit < people.layout.visits(person); ++visit) {
      const Index row = people.layout.first_row(person) + visit;
      if (plan.times[row] > result.deaths[person]) break;
      const double* const profile = parameters.col(draw_profile(urn, urn, random)).data();
      const Index state = draw_state(model, profile, people.terms, row, random);
      result.states[row] = static_cast<int>(state);
      if (state == plan.stop_state) break;
    }
  }
  return result;
}

}  // namespace cogtraj::membership
