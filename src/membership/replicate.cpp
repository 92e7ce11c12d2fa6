#include "membership/replicate.h"

#include <algorithm>
#include <limits>

#include "membership/ordinal.h"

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
  Eigen::ArrayXd at_entry(model.profiles);
  for (Index k = 0; k < model.profiles; ++k) {
    at_entry[k] = model.hazard_of(parameters.col(k)).cumulative(survival::at_time(entry));
  }
  const Index k = draw_profile(urn.array() * (at_entry.minCoeff() - at_entry).exp(), urn, random);
  return std::max(entry,
                  model.hazard_of(parameters.col(k)).inverse(at_entry[k] + random.exponential()));
}

}  // namespace

Replicate replicate_cohort(const Model& model, const Plan& plan, const MatrixView& parameters,
                           RandomStream& random) {
  const Observations& people = plan.people;
  const double never = std::numeric_limits<double>::infinity();
  Replicate result{IntVector::Constant(people.layout.rows(), -1),
                   Vector::Constant(people.layout.people(), never)};
  const Matrix log_concentrations =
      people.covariates * parameters.middleRows(model.membership, model.covariates);
  Vector urn(model.profiles);
  Vector chances(model.states);
  for (Index person = 0; person < people.layout.people(); ++person) {
    urn = log_concentrations.row(person).array().max(-100).min(100).exp();
    if (model.survival) {
      const double death = draw_death(model, parameters, people.entry[person], urn, random);
      if (death <= people.exit[person]) result.deaths[person] = death;
    }
    for (Index visit = 0; visit < people.layout.visits(person); ++visit) {
      const Index row = people.layout.first_row(person) + visit;
      if (plan.times[row] > result.deaths[person]) break;
      for_each_state<double>(model, parameters.col(draw_profile(urn, urn, random)),
                             people.terms.row(row),
                             [&](Index state, double chance) { chances[state] = chance; });
      const Index state = random.categorical(chances.data(), model.states);
      result.states[row] = static_cast<int>(state);
      if (state == plan.stop_state) break;
    }
  }
  return result;
}

}  // namespace cogtraj::membership
