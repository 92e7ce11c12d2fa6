#pragma once

#include "core/random.h"
#include "mixture/design.h"
#include "mixture/parameters.h"
#include "mixture/scaling.h"

namespace cogtraj::mixture {

// A new outcome for every visit, with each person's class and random effects drawn afresh.
Vector simulate_outcome(const Design& design, const Shape& shape, const Scaling& scaling,
                        const Vector& point, RandomStream& random);

}  // namespace cogtraj::mixture
