#pragma once

#include <Rcpp/Lightest>
#include <functional>

#include "core/cohort.h"
#include "core/parameter_table.h"
#include "core/task_runner.h"
#include "core/types.h"

// What every binding needs. These take and return SEXP, and are compiled once.

namespace cogtraj {

// Views of R's memory, valid while the R object is. The type must match, since a coerced copy would
// not outlive the call. A plain vector counts as a matrix of one column.
VectorView vector_view(SEXP doubles);
MatrixView matrix_view(SEXP doubles);
IntVectorView int_vector_view(SEXP integers);

// One number from a list, of whichever numeric or logical type.
int integer_field(const Rcpp::List& list, const char* name);
double number_field(const Rcpp::List& list, const char* name);

// The `table` of a model.
ParameterTable read_table(const Rcpp::List& model);

Rcpp::NumericVector to_r_vector(const Vector& values);
Rcpp::NumericMatrix to_r_matrix(const Matrix& values);

// Runs `job` off R's thread, which meanwhile watches for an interrupt and reports progress. The job
// must not touch R objects except through views. `execution` comes from execution() in R.
void run_job(const Rcpp::List& execution, const std::function<void(TaskRunner&)>& job);

}  // namespace cogtraj
