#pragma once

#include "mixture/likelihood.h"

namespace cogtraj::mixture {

// What each person's visits say about them, a person to a row. The last two hold the classes side
// by side: the mean of the working random effects given the class, and their packed covariance.
struct People {
  Matrix posterior;
  Matrix effects;
  Matrix uncertainty;
};

People describe_people(const Likelihood& likelihood, const Vector& point);

}  // namespace cogtraj::mixture
