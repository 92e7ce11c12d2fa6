#pragma once

#include "mixture/inputs.h"

namespace cogtraj::mixture {

// A new latent value of each outcome (a column) for every visit, with each person's class and
// random effects drawn afresh. Any `classes` that are given, from zero, are kept.
Matrix simulate_latent(const Inputs& model, const Vector& point, const IntVector& classes,
                       RandomStream& random);
// The same in the scores' own points, and missing wherever the design's scores are.
Matrix simulate_outcome(const Inputs& model, const Vector& point, RandomStream& random);

}  // namespace cogtraj::mixture
