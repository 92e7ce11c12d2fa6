#include "membership/panel.h"

#include <algorithm>

#include "membership/persistence.h"

namespace cogtraj::membership {

namespace {

void add_series(ItemSeries& series, Index lane, Index person, Index i, const Model& model,
                const Observations& data) {
  const Item& item = model.items[i];
  const auto states = data.states.segment(i * data.layout.rows(), data.layout.rows());
  const auto copy = [&](SeenStates& to, Index visit, Index row) {
    for (Index term = 0; term < model.terms; ++term) {
      to.terms[visit * model.terms + term].person[lane] = data.terms(row, term);
    }
    for (Index state = 0; state <= states[row]; ++state) {
      to.reached[visit * item.states + state].person[lane] = 1;
    }
  };
  for (Index visit = 0, last = -1; visit < data.layout.visits(person); ++visit) {
    const Index row = data.layout.first_row(person) + visit;
    if (states[row] < 0) continue;
    if (last >= 0 && item.forbids(states[last], states[row])) {
      series.fixed[visit].person[lane] = kLeastChance;
      series.unbroken = false;
    } else if (last < 0 || states[last] != item.absorbing) {
      copy(series.now, visit, row);
      if (last >= 0) {
        copy(series.last, visit, last);
        series.unbroken = series.unbroken && last == row - 1;
        series.from_end[visit].person[lane] = states[last] == item.end ? 1 : 0;
        series.closeness[visit].person[lane] = model.closeness(data.times[row] - data.times[last]);
        if (item.irreversible && states[row] == states[last]) series.moved[visit].person[lane] = 0;
      }
    }
    if (model.persistent) last = row;
  }
}

Block make_block(Index first_person, const Model& model, const Observations& data) {
  Block block;
  block.first_person = first_person;
  block.people = std::min(kLanes, data.layout.people() - first_person);
  block.visits = data.layout.most_visits(first_person, kLanes);
  for (Index i = 0; i < model.item_count(); ++i) {
    ItemSeries& series = block.items.emplace_back();
    series.now.terms.resize(block.visits * model.terms);
    series.now.reached.resize(block.visits * model.items[i].states);
    if (model.persistent) {
      series.last = series.now;
      series.closeness.resize(block.visits);
      series.from_end.resize(block.visits);
      series.fixed.resize(block.visits);
      for (Lanes& factor : series.fixed) factor.person.fill(1);
      if (model.items[i].irreversible) series.moved = series.fixed;
    }
    for (Index lane = 0; lane < block.people; ++lane) {
      add_series(series, lane, first_person + lane, i, model, data);
    }
  }
  block.covariates.resize(model.covariates);
  for (Index c = 0; c < model.covariates; ++c) {
    for (Index lane = 0; lane < block.people; ++lane) {
      block.covariates[c].person[lane] = data.covariates(first_person + lane, c);
    }
  }
  return block;
}

}  // namespace

void Block::prefetch() const {
  for (const ItemSeries& series : items) {
    for (const LaneArray* const array :
         {&series.now.terms, &series.now.reached, &series.last.terms, &series.last.reached,
          &series.closeness, &series.from_end, &series.fixed, &series.moved}) {
      for (const Lanes& lanes : *array) __builtin_prefetch(&lanes, 0, 2);
    }
  }
}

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
