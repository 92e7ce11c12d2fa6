#pragma once

#include "core/task_runner.h"
#include "membership/model.h"

namespace cogtraj::membership {

// Where the profiles' predictions are compared.
struct Probes {
  MatrixView terms;  // a row for each of some visits
  VectorView times;  // some positive times from the origin, for a model with a survival part
};

// The draws, with each one's profiles matched to a common pivot on their state probabilities and
// survival. The pivot's profiles are in order of how near they are to the end states.
//
// The membership coefficients take no part, or duplicate profiles would seem to differ in them.
Matrix relabel(const Model& model, const Probes& probes, const MatrixView& draws,
               TaskRunner& runner);

}  // namespace cogtraj::membership
