#pragma once

#include <vector>

#include "core/cohort.h"
#include "core/lanes.h"
#include "membership/model.h"
#include "survival/episodes.h"

namespace cogtraj::membership {

// A cohort as R holds it.
struct Observations {
  CohortLayout layout;
  IntVectorView states;   // by visit within item: from 0, or -1 if it is missing
  VectorView times;       // by visit
  MatrixView terms;       // by visit
  MatrixView covariates;  // by person
  std::optional<survival::FollowUp> follow_up;
};

// Some visits' states of one item.
struct SeenStates {
  LaneArray terms;    // visit by visit
  LaneArray reached;  // visit by visit: for each state, 1 if the visit's is that or a higher one
};

struct ItemSeries {
  SeenStates now;
  // With persistence: what was last seen, and how close that was. A visit that follows an absorbing
  // state counts as missing, and its factor is `fixed`, as is that of a forbidden move.
  SeenStates last;
  LaneArray closeness, from_end, fixed;
  // For an irreversible item: zero where the state is the last one again, and else one.
  LaneArray moved;
  // Whether whatever was last seen is in `now`, at the visit just before.
  bool unbroken = true;
};

// Up to kLanes people, side by side. A missing visit, item or person is a factor of one under every
// profile, which changes nothing because the weights sum to one.
struct Block {
  Index first_person = 0;
  Index people = 0;
  Index visits = 0;
  std::vector<ItemSeries> items;
  LaneArray covariates;

  // A large cohort outgrows the cache, and the processor cannot foresee so many short arrays.
  void prefetch() const;
};

struct Panel {
  Panel(const Model& shape, const Observations& observations);

  // A person's likelihood is a product of factors: one for each visit, and then one for events.
  Index factors(const Block& block) const { return block.visits + (episodes ? 1 : 0); }

  Model model;
  Index people;
  std::vector<Block> blocks;
  Index most_factors = 0;
  std::optional<survival::Episodes> episodes;
};

}  // namespace cogtraj::membership
