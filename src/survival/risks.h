#pragma once

#include "core/task_runner.h"
#include "survival/episodes.h"

namespace cogtraj::survival {

// What people may be, under each of some draws of the parameters: in one of the classes, or at one
// of some leads. The matrices have a row per draw, and a column per possibility within person.
struct Possibilities {
  // Those of leads allow for having had no event so far. Those of classes do not.
  MatrixView weights;
  MatrixView leads;  // empty for classes
  Index count;
};

// The risk of each cause between the entry and the exit of each of some episodes, for somebody with
// no event at entry. For an illness the causes are its onset, and death with or without it.
//
// `parameters` has a column per draw, holding every class's. `owner` says whose each episode is.
// The result has a row per draw, and a column per cause within episode.
Matrix risks(const Episodes& episodes, const MatrixView& parameters, const Possibilities& people,
             const IntVectorView& owner, TaskRunner& runner);

}  // namespace cogtraj::survival
