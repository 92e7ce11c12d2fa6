#include "membership/replicate.h"

#include "membership/ordinal.h"

namespace cogtraj::membership {

namespace {

// Draws the profile of a person's next factor from Polya's urn, which integrates the weights out.
Index draw_profile(const Vector& chances, Vector& urn, RandomStream& random) {
  const Index profile = random.categorical(chances.data(), chances.size());
  urn[profile] += 1;
  return profile;
}

survival::Fate draw_fate(const survival::Hazards& hazards, const survival::FollowUp& people,
                         Index i, Vector& urn, RandomStream& random) {
  survival::Hazards::Person person{0, people.covariates.row(i), 0};
  Eigen::ArrayXd at_entry(hazards.classes());
  for (; person.k < at_entry.size(); ++person.k) {
    at_entry[person.k] = hazards.log_event_free(person, people.entry[i]);
  }
  person.k = draw_profile(urn.array() * (at_entry - at_entry.maxCoeff()).exp(), urn, random);
  Vector exponentials(hazards.form->hazards);
  for (Index j = 0; j < exponentials.size(); ++j) exponentials[j] = random.exponential();
  return hazards.draw(person, people.entry[i], people.exit[i], exponentials);
}

}  // namespace

Replicate replicate_cohort(const Model& model, const Plan& plan, const MatrixView& parameters,
                           RandomStream& random) {
  const Observations& people = plan.people;
  const auto hazards = model.events ? std::optional(model.hazards(parameters)) : std::nullopt;
  Replicate result{IntVector::Constant(people.layout.rows(), -1),
                   Matrix(hazards ? people.layout.people() : 0, 3)};
  const Matrix log_concentrations =
      people.covariates * parameters.middleRows(model.membership, model.covariates);
  Vector urn(model.profiles);
  Vector chances(model.states);
  for (Index person = 0; person < people.layout.people(); ++person) {
    urn = log_concentrations.row(person).array().max(-100).min(100).exp();
    if (hazards && people.follow_up) {
      result.fates.row(person) = draw_fate(*hazards, *people.follow_up, person, urn, random).row();
    }
    for (Index visit = 0; visit < people.layout.visits(person); ++visit) {
      const Index row = people.layout.first_row(person) + visit;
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
