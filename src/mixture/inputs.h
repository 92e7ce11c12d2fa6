#pragma once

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
  // The variance of rounding to the outcome's grid of values. A class with less noise than this is
  // a spike on tied scores, such as a test's ceiling.
  double rounding_variance;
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

}  // namespace cogtraj::mixture
