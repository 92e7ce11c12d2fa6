// Two-step regressions on classes. `model` and `people` come from R/regression-estimate.R.

#include "likelihood_bindings.h"
#include "regression/class_regression.h"
#include "survival_bindings.h"

using namespace cogtraj;
using namespace cogtraj::regression;

namespace {

void with_regression(const Rcpp::List& model, const Rcpp::List& people, const Rcpp::List& execution,
                     const std::function<void(const ClassRegression&)>& job) {
  const ParameterTable table = read_table(model);
  const auto kind = static_cast<Kind>(integer_field(model, "code"));
  const auto hazards = survival::read_hazard_scaling(model);
  const People data{matrix_view(people["log_densities"]), matrix_view(people["log_entries"]),
                    matrix_view(people["predictors"]),    vector_view(people["weights"]),
                    vector_view(people["outcome"]),       matrix_view(people["covariates"]),
                    survival::read_follow_up(people)};
  run_job(execution, [&](TaskRunner& runner) { job({table, kind, data, hazards, runner}); });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List regression_maximise(const Rcpp::List& model, const Rcpp::List& people, SEXP start,
                               bool with_scores, const Rcpp::List& execution) {
  const VectorView from = vector_view(start);
  likelihood::Estimate estimate;
  with_regression(model, people, execution, [&](const ClassRegression& regression) {
    estimate = confirm_maximum(regression, from, {1000, 1e-11}, with_scores);
  });
  return likelihood::to_r_estimate(estimate);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector regression_gradient(const Rcpp::List& model, const Rcpp::List& people,
                                        SEXP point, const Rcpp::List& execution) {
  const VectorView at = vector_view(point);
  Vector gradient;
  with_regression(model, people, execution, [&](const ClassRegression& regression) {
    gradient = regression.evaluate(at, false).gradient;
  });
  return to_r_vector(gradient);
}
