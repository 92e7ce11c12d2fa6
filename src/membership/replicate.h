#pragma once

#include "core/random.h"
#include "membership/panel.h"

namespace cogtraj::membership {

// A cohort's plan: the visits that each person would have if neither death nor the end state came
// first. Its `exit` is when their follow-up would end, and its `states` and `died` are not read.
struct Plan {
  Observations people;
  VectorView times;  // by visit, from the origin
  Index stop_state;  // the state that ends a person's visits, or -1
};

struct Replicate {
  IntVector states;  // by planned visit, from 0, or -1 if it does not take place
  Vector deaths;     // by person, from the origin; infinite for those alive at the end
};

// New weights and outcomes for the plan's people, all of whom are alive at entry.
Replicate replicate_cohort(const Model& model, const Plan& plan, const MatrixView& parameters,
                           RandomStream& random);

}  // namespace cogtraj::membership
