#include "membership/replicate.h"

#include <array>
#include <vector>

#include "membership/persistence.h"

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

// One visit's state of an item, given that at the row `last` if there is one.
int draw_state(const Model& model, const Item& item, const Eigen::Ref<const Vector>& profile,
               const Observations& people, Index row, Index last, int last_state,
               RandomStream& random) {
  std::array<double, kMostStates> chances{};
  if (last < 0) {
    for_each_state<double>(item, profile, people.terms.row(row),
                           [&](Index state, double chance) { chances[state] = chance; });
  } else {
    using P = Pack<2>;
    const LastSeen seen{last_state, model.closeness(people.times[row] - people.times[last])};
    for_each_next_state<P>(item, profile, people.terms.row(row), seen, people.terms.row(last),
                           [&](Index state, const P& chance) { chances[state] = chance[0]; });
  }
  return static_cast<int>(random.categorical(chances.data(), item.states));
}

void draw_visits(const Model& model, const Plan& plan, const MatrixView& parameters, Index person,
                 Vector& urn, RandomStream& random, IntVector& states) {
  const Observations& people = plan.people;
  const Index rows = people.layout.rows(), first = people.layout.first_row(person);
  std::vector<Index> last(model.items.size(), -1);
  for (Index row = first; row < first + people.layout.visits(person); ++row) {
    const auto profile = parameters.col(draw_profile(urn, urn, random));
    bool stops = true;
    for (Index i = 0; i < model.item_count(); ++i) {
      int* const own = &states[i * rows];
      if (people.states[i * rows + row] >= 0) {
        own[row] = draw_state(model, model.items[i], profile, people, row, last[i],
                              last[i] < 0 ? -1 : own[last[i]], random);
        if (model.persistent) last[i] = row;
      }
      stops = stops && own[row] >= 0 && own[row] == plan.stop_states[i];
    }
    if (stops) break;
  }
}

}  // namespace

Replicate replicate_cohort(const Model& model, const Plan& plan, const MatrixView& parameters,
                           RandomStream& random) {
  const Observations& people = plan.people;
  const auto hazards = model.events ? std::optional(model.hazards(parameters)) : std::nullopt;
  Replicate result{IntVector::Constant(people.states.size(), -1),
                   Matrix(hazards ? people.layout.people() : 0, 3)};
  const Matrix log_concentrations =
      people.covariates * parameters.middleRows(model.membership, model.covariates);
  Vector urn(model.profiles);
  for (Index person = 0; person < people.layout.people(); ++person) {
    urn = log_concentrations.row(person)
              .array()
              .max(-kWidestLogConcentration)
              .min(kWidestLogConcentration)
              .exp();
    if (hazards && people.follow_up) {
      result.fates.row(person) = draw_fate(*hazards, *people.follow_up, person, urn, random).row();
    }
    draw_visits(model, plan, parameters, person, urn, random, result.states);
  }
  return result;
}

}  // namespace cogtraj::membership
