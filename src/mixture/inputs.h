#pragma once

#include <algorithm>

#include "likelihood/multistart.h"
#include "mixture/design.h"
#include "mixture/parameters.h"
#include "mixture/scaling.h"

namespace cogtraj::mixture {

using likelihood::Flaw;
using likelihood::Solution;

// What a proper solution must meet.
struct Standards {
  double min_class_size;
  // A few people who happen to lie close to one curve always give a maximum. So a class with less
  // noise than all the larger ones needs this many.
  double min_tight_size;
  // The variance of rounding to each outcome's grid of values. A class with less noise than this is
  // a spike on tied scores, such as a test's ceiling.
  Vector rounding_variances;
};

// A model, its predictors, and how to search for its maximum.
struct Inputs {
  Design design;
  Shape shape;
  Scaling scaling;
  likelihood::Constraints constraints;
  likelihood::SearchPlan plan;
  int em_iterations;
  Standards standards;
};

// The working time for which a serial part runs before a person's visit. Brownian motion is zero
// until the first time, and a part that decays is as variable at first as it ever is.
inline double serial_gap(const Inputs& inputs, Index person, Index row) {
  const VectorView& times = inputs.design.times;
  const Scaling& scaling = inputs.scaling;
  const bool first = row == inputs.design.layout.first_row(person);
  if (inputs.shape.decays > 0) return first ? 0 : (times[row] - times[row - 1]) / scaling.time_unit;
  const double from = first ? scaling.first_time : std::max(times[row - 1], scaling.first_time);
  return std::max(times[row] - from, 0.0) / scaling.time_unit;
}

}  // namespace cogtraj::mixture
