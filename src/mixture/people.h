#pragma once

#include "mixture/likelihood.h"

namespace cogtraj::mixture {

// What each person's visits say about them, a person to a row. The last two hold the classes side
// by side: the mean of the working random effects given the class and, if the shape packs, their
// packed covariance.
struct People {
  Matrix posterior;
  Matrix effects;
  Matrix uncertainty;
};

People describe_people(const Likelihood& likelihood, const Vector& point);

// Each visit's latent value without its noise, given the person's scores, on the user's scale.
// There is a column for each class within each outcome.
struct Paths {
  Matrix means, variances;
  // The sum of squares of how far the means are at some other points.
  Matrix changes;
};

// At the first of `points`. Only for a shape that does not pack.
Paths find_paths(const Likelihood& likelihood, const MatrixView& points);

}  // namespace cogtraj::mixture
