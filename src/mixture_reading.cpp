#include "mixture_reading.h"

namespace cogtraj::mixture {

namespace {

SEXP field(const Rcpp::List& list, const char* name) { return list[name]; }
int count(const Rcpp::List& list, const char* name) { return Rf_asInteger(field(list, name)); }
double number(const Rcpp::List& list, const char* name) { return Rf_asReal(field(list, name)); }

}  // namespace

Shape read_shape(const Rcpp::List& model) {
  const Rcpp::List shape = field(model, "shape");
  return {count(shape, "classes"),
          count(shape, "shared"),
          count(shape, "own"),
          count(shape, "effects"),
          count(shape, "levels"),
          count(shape, "predictors"),
          static_cast<Covariance>(count(shape, "covariance")),
          count(shape, "class_residual") != 0};
}

Scaling read_scaling(const Rcpp::List& model) {
  const Rcpp::List scaling = field(model, "scaling");
  const auto matrix = [&](const char* name) { return matrix_view(field(scaling, name)); };
  return {number(scaling, "outcome"), vector_view(field(scaling, "least_squares")),
          matrix("fixed_root"),       matrix("fixed_inverse"),
          matrix("span_root"),        matrix("span_inverse"),
          matrix("membership_root"),  matrix("membership_inverse")};
}

SearchPlan read_plan(const Rcpp::List& plan) {
  return {count(plan, "starts"),
          count(plan, "finals"),
          count(plan, "opening_heats"),
          count(plan, "em_iterations"),
          count(plan, "short_iterations"),
          count(plan, "max_iterations"),
          {number(plan, "min_class_size"), number(plan, "rounding_variance")}};
}

Problem::Problem(const Rcpp::List& model, const Rcpp::List& arrays)
    : shape(read_shape(model)),
      scaling(read_scaling(model)),
      design{CohortLayout(int_vector_view(field(arrays, "visits"))),
             matrix_view(field(arrays, "fixed")),
             int_vector_view(field(arrays, "columns")),
             matrix_view(field(arrays, "span")),
             int_vector_view(field(arrays, "own_in_span")),
             int_vector_view(field(arrays, "level")),
             matrix_view(field(arrays, "membership")),
             vector_view(field(arrays, "weights"))},
      outcome(vector_view(field(arrays, "outcome"))) {}

void Problem::run(const Rcpp::List& execution,
                  const std::function<void(const Likelihood&)>& job) const {
  run_job(execution, [&](TaskRunner& runner) {
    const PackedCohort cohort = pack_cohort(design, outcome, shape, scaling, runner);
    job({shape, cohort, runner});
  });
}

}  // namespace cogtraj::mixture
