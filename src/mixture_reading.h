#pragma once

#include "bindings.h"
#include "mixture/design.h"
#include "mixture/scaling.h"
#include "mixture/search.h"

// The lists that R/mixture-model.R builds, as C++ objects.

namespace cogtraj::mixture {

Shape read_shape(const Rcpp::List& model);
Scaling read_scaling(const Rcpp::List& model);
SearchPlan read_plan(const Rcpp::List& plan);

// A model with its data. It holds views, so `model` and `arrays` must outlive it.
struct Problem {
  Problem(const Rcpp::List& model, const Rcpp::List& arrays);

  // Packs the cohort and runs `job` on its likelihood, off R's thread.
  void run(const Rcpp::List& execution, const std::function<void(const Likelihood&)>& job) const;

  Shape shape;
  Scaling scaling;
  Design design;
  VectorView outcome;
};

}  // namespace cogtraj::mixture
