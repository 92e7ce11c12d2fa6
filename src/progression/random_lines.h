#pragma once

#include "core/cohort.h"
#include "core/task_runner.h"
#include "core/types.h"

namespace cogtraj::progression {

// A measure that follows a cubic curve for each group of people, plus a random line for each
// person.
struct Measure {
  CohortLayout layout;
  VectorView value;
  // Each visit's place on its curve, which should be of order one, and on its person's line.
  VectorView curve_time;
  VectorView line_time;
  IntVectorView group;  // by person, from 0
  Index groups;
};

struct RandomLines {
  // Infinite if the likelihood has no maximum, as when nobody's values stray from a line.
  double deviance;
  // A column per group, from the constant up. A group seen at under four times has fewer terms, and
  // zeros in place of the rest.
  Matrix coefficients;
  Index terms;
};

// Maximum likelihood, with the coefficients and the residual variance profiled out.
RandomLines fit_random_lines(const Measure& measure, TaskRunner& runner);

}  // namespace cogtraj::progression
