#pragma once

#include "mixture/inputs.h"

namespace cogtraj::mixture {

// `point`, with the covariances of its random effects corrected for the median bias that they show
// in cohorts drawn from it.
//
// Maximum likelihood puts small variances too near zero. A further class gains less there, so
// replicates drawn from the estimates themselves would make a test reject too often.
Vector remove_bias(const Inputs& model, const Vector& point, const RandomStream& random,
                   TaskRunner& runner);

}  // namespace cogtraj::mixture
