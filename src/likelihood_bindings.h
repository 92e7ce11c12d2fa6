#pragma once

#include "bindings.h"
#include "likelihood/driver.h"

// What the bindings of both maximum-likelihood models exchange with R.

namespace cogtraj::likelihood {

// The result of constraint_system() in R, or NULL for none.
Constraints read_constraints(SEXP system);

// The fields of a Solution and of its Information, side by side.
Rcpp::List to_r_estimate(const Estimate& estimate);

// `convert` applied to each column of a matrix, or to a vector.
SEXP convert_columns(SEXP values, const std::function<Vector(const Vector&)>& convert);

}  // namespace cogtraj::likelihood
