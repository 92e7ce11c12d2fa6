#pragma once

#include "likelihood_bindings.h"
#include "mixture/likelihood.h"

// The lists that R/mixture-model.R builds, as C++ objects. They hold views of R's memory.

namespace cogtraj::mixture {

Shape read_shape(const Rcpp::List& model);
Scaling read_scaling(const Rcpp::List& model);
Inputs read_inputs(const Rcpp::List& inputs);

// Runs `job` on the likelihood of the inputs' own outcome, off R's thread.
void with_likelihood(const Rcpp::List& inputs, const Rcpp::List& execution,
                     const std::function<void(const Likelihood&)>& job);

}  // namespace cogtraj::mixture
