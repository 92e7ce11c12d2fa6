#pragma once

#include "mixture/inputs.h"

namespace cogtraj::mixture {

// A new outcome for every visit, with each person's class and random effects drawn afresh. Any
// `classes` that are given, from zero, are kept.
Vector simulate_latent(const Inputs& model, const Vector& point, const IntVector& classes,
                       RandomStream& random);
// The same in the score's own points.
Vector simulate_outcome(const Inputs& model, const Vector& point, RandomStream& random);

}  // namespace cogtraj::mixture
