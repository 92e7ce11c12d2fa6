#pragma once

#include "bindings.h"
#include "membership/panel.h"

// The lists that R/membership-model.R builds, as C++ objects.

namespace cogtraj::membership {

inline Observations read_observations(const Rcpp::List& data) {
  return {CohortLayout(int_vector_view(data["visits"])),
          int_vector_view(data["states"]),
          matrix_view(data["terms"]),
          matrix_view(data["covariates"]),
          vector_view(data["entry"]),
          vector_view(data["exit"]),
          vector_view(data["died"])};
}

inline Panel read_panel(const Rcpp::List& model, const Rcpp::List& data) {
  return {Model(read_table(model)), read_observations(data)};
}

}  // namespace cogtraj::membership
