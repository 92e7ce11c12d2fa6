#include "mixture_reading.h"

namespace cogtraj::mixture {

Shape read_shape(const Rcpp::List& model) {
  const Rcpp::List shape = model["shape"];
  return {integer_field(shape, "classes"),
          integer_field(shape, "shared"),
          integer_field(shape, "own"),
          integer_field(shape, "effects"),
          integer_field(shape, "levels"),
          integer_field(shape, "predictors"),
          static_cast<Covariance>(integer_field(shape, "covariance")),
          integer_field(shape, "class_residual") != 0};
}

Scaling read_scaling(const Rcpp::List& model) {
  const Rcpp::List scaling = model["scaling"];
  const auto matrix = [&](const char* name) { return matrix_view(scaling[name]); };
  return {number_field(scaling, "outcome"),
          vector_view(scaling["least_squares"]),
          matrix("fixed_root"),
          matrix("fixed_inverse"),
          matrix("span_root"),
          matrix("span_inverse"),
          matrix("membership_root"),
          matrix("membership_inverse")};
}

SearchPlan read_plan(const Rcpp::List& plan) {
  return {integer_field(plan, "heat_size"),
          integer_field(plan, "em_iterations"),
          integer_field(plan, "short_iterations"),
          integer_field(plan, "max_iterations"),
          {number_field(plan, "min_class_size"), number_field(plan, "min_tight_size"),
           number_field(plan, "rounding_variance")}};
}

Problem::Problem(const Rcpp::List& model, const Rcpp::List& arrays)
    : shape(read_shape(model)),
      scaling(read_scaling(model)),
      design{CohortLayout(int_vector_view(arrays["visits"])),
             matrix_view(arrays["fixed"]),
             int_vector_view(arrays["columns"]),
             matrix_view(arrays["span"]),
             int_vector_view(arrays["own_in_span"]),
             int_vector_view(arrays["level"]),
             matrix_view(arrays["membership"]),
             vector_view(arrays["weights"])},
      outcome(vector_view(arrays["outcome"])) {}

void Problem::run(const Rcpp::List& execution,
                  const std::function<void(const Likelihood&)>& job) const {
  run_job(execution, [&](TaskRunner& runner) {
    const PackedCohort cohort = pack_cohort(design, outcome, shape, scaling, runner);
    job({shape, cohort, runner});
  });
}

}  // namespace cogtraj::mixture
