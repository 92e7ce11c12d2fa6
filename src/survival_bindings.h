#pragma once

#include <optional>

#include "bindings.h"
#include "survival/coordinates.h"
#include "survival/episodes.h"

// The lists that R/survival-model.R builds, as C++ objects. Each may be NULL, for no events.

namespace cogtraj::survival {

// `holder` is a model, whose `events` are read.
std::optional<Form> read_form(const Rcpp::List& holder);
std::optional<HazardScaling> read_hazard_scaling(const Rcpp::List& holder);

// `holder` is a cohort's arrays, whose `follow_up` is read.
std::optional<FollowUp> read_follow_up(const Rcpp::List& holder);

}  // namespace cogtraj::survival
