#pragma once

#include "bindings.h"
#include "membership/panel.h"

// The lists that R/membership-problem.R builds, as C++ objects.

namespace cogtraj::membership {

inline Model read_model(const Rcpp::List& model) {
  return {integer_field(model, "profiles"), integer_field(model, "states"),
          integer_field(model, "terms"), integer_field(model, "covariates"),
          integer_field(model, "survival") != 0};
}

inline Observations read_observations(const Rcpp::List& data) {
  return {CohortLayout(int_vector_view(data["visits"])),
          int_vector_view(data["states"]),
          matrix_view(data["terms"]),
          matrix_view(data["covariates"]),
          vector_view(data["entry"]),
          vector_view(data["exit"]),
          vector_view(data["died"])};
}

}  // namespace cogtraj::membership
