#include "membership/panel.h"

#include <algorithm>

namespace cogtraj::membership {

namespace {

void add_person(Block& block, Index lane, const Model& model, const Observations& data) {
  const Index person = block.first_person + lane;
  for (Index visit = 0; visit < data.layout.visits(person); ++visit) {
    const Index row = data.layout.first_row(person) + visit;
    for (Index term = 0; term < model.terms; ++term) {
      block.terms[visit * model.terms + term].person[lane] = data.terms(row, term);
    }
    for (Index state = 0; state <= data.states[row]; ++state) {
      block.reached[visit * model.states + state].person[lane] = 1;
    }
  }
  for (Index covariate = 0; covariate < model.covariates; ++covariate) {
    block.covariates[covariate].person[lane] = data.covariates(person, covariate);
  }
}

Block make_block(Index first_person, const Model& model, const Observations& data) {
  Block block;
  block.first_person = first_person;
  block.people = std::min(kLanes, data.layout.people() - first_person);
  block.visits = data.layout.most_visits(first_person, kLanes);
  block.terms.resize(block.visits * model.terms);
  block.reached.resize(block.visits * model.states);
  block.covariates.resize(model.covariates);
  for (Index lane = 0; lane < block.people; ++lane) add_person(block, lane, model, data);
  return block;
}

}  // namespace

Panel::Panel(const Model& shape, const Observations& observations)
    : model(shape), people(observations.layout.people()) {
  if (model.events && observations.follow_up)
    episodes.emplace(*model.events, *observations.follow_up);
  for (Index first = 0; first < people; first += kLanes) {
    blocks.push_back(make_block(first, model, observations));
    most_factors = std::max(most_factors, factors(blocks.back()));
  }
}

}  // namespace cogtraj::membership
