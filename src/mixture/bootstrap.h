#pragma once

#include "mixture/inputs.h"

namespace cogtraj::mixture {

// A model, and the patience of each search for its maximum.
struct Candidate : Inputs {
  IntVector searches;
};

struct BootstrapTest {
  Candidate null;
  Vector null_point;
  Candidate alternative;
  // For each of the alternative's visits, its row among the null's.
  IntVector null_rows;
  // Whether the two differ in nothing but their number of classes.
  bool same_form;

  // How many of the alternative's searches are quick ones. A replicate stops before those end if it
  // is far short of `observed`, and gets the rest only if they might lift it past that.
  Index first_searches;
  double observed;
  // The null's scores, if they have been drawn already with the events that end them.
  Matrix drawn;
};

// The likelihood-ratio statistic of one cohort drawn from the null fit, or NaN if either model has
// no proper solution for it.
double run_replicate(const BootstrapTest& test, const RandomStream& random, TaskRunner& runner);

}  // namespace cogtraj::mixture
