#pragma once

#include "core/random.h"
#include "membership/panel.h"

namespace cogtraj::membership {

// A cohort's plan: the visits that each person would have if the end state did not come first.
// Its `exit` is when their follow-up would end, its `status` is not read, and its `states` say only
// which items are missing.
struct Plan {
  Observations people;
  IntVectorView stop_states;  // visits end when every item is in its own; -1 if they do not
};

struct Replicate {
  IntVector states;  // by planned visit within item: from 0, or -1 if it is not seen
  Matrix fates;      // a row per person with the fields of a Fate, if there are events
};

// New weights and outcomes for the plan's people, none of whom has had an event at entry. Their
// visits are not yet stopped by it.
Replicate replicate_cohort(const Model& model, const Plan& plan, const MatrixView& parameters,
                           RandomStream& random);

}  // namespace cogtraj::membership
