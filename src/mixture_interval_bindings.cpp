// Intervals of predictions. The arguments are described in mixture/intervals.h.

#include "bindings.h"
#include "mixture/intervals.h"

using namespace cogtraj;
using namespace cogtraj::mixture;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_path_variances(SEXP visits, SEXP fixed, SEXP random,
                                           const Rcpp::List& sources, const Rcpp::List& execution) {
  const CohortLayout layout(int_vector_view(visits));
  const MatrixView fixed_design = matrix_view(fixed);
  const MatrixView random_design = matrix_view(random);
  const ErrorSources errors{matrix_view(sources["effects_map"]),
                            matrix_view(sources["uncertainty"]), vector_view(sources["precision"]),
                            matrix_view(sources["fixed_root"])};
  Vector variances;
  run_job(execution, [&](TaskRunner& runner) {
    variances = path_variances(layout, fixed_design, random_design, errors, runner);
  });
  return to_r_vector(variances);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix mixture_normal_intervals(SEXP weights, SEXP means, SEXP sds, double z,
                                             const Rcpp::List& execution) {
  const MatrixView shares = matrix_view(weights);
  const MatrixView centres = matrix_view(means);
  const MatrixView widths = matrix_view(sds);
  Matrix intervals;
  run_job(execution, [&](TaskRunner& runner) {
    intervals = mixture_intervals(shares, centres, widths, z, runner);
  });
  return to_r_matrix(intervals);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_population_variances(const Rcpp::List& slopes, SEXP root,
                                                 const Rcpp::List& execution) {
  const MeanSlopes parts{matrix_view(slopes["fixed"]), matrix_view(slopes["own_map"]),
                         matrix_view(slopes["weights"]), matrix_view(slopes["predictors"]),
                         matrix_view(slopes["logit_slopes"])};
  const MatrixView errors = matrix_view(root);
  Vector variances;
  run_job(execution,
          [&](TaskRunner& runner) { variances = population_variances(parts, errors, runner); });
  return to_r_vector(variances);
}
