#pragma once

#include "bindings.h"
#include "membership/panel.h"
#include "survival_bindings.h"

// The lists that R/membership-model.R builds, as C++ objects.

namespace cogtraj::membership {

inline Observations read_observations(const Rcpp::List& data) {
  return {CohortLayout(int_vector_view(data["visits"])),
          int_vector_view(data["states"]),
          vector_view(data["times"]),
          matrix_view(data["terms"]),
          matrix_view(data["covariates"]),
          survival::read_follow_up(data)};
}

inline Model read_model(const Rcpp::List& model) {
  return {read_table(model),
          survival::read_form(model),
          int_vector_view(model["end_states"]),
          int_vector_view(model["absorbing"]),
          int_vector_view(model["irreversible"]),
          number_field(model, "usual_spacing")};
}

inline Panel read_panel(const Rcpp::List& model, const Rcpp::List& data) {
  return {read_model(model), read_observations(data)};
}

}  // namespace cogtraj::membership
