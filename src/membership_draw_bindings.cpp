// What follows from posterior draws, which come a column each.

#include "membership/curves.h"
#include "membership/people.h"
#include "membership/replicate.h"
#include "membership_reading.h"

using namespace cogtraj;
using namespace cogtraj::membership;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_log_lik(const Rcpp::List& model, const Rcpp::List& data, SEXP draws,
                                       int most_exact, int seed, const Rcpp::List& execution) {
  const Panel panel = read_panel(model, data);
  const MatrixView given = matrix_view(draws);
  Rcpp::NumericMatrix result(static_cast<int>(given.cols()), static_cast<int>(panel.people));
  const Eigen::Map<Matrix> target(result.begin(), result.nrow(), result.ncol());
  Vector errors;
  run_job(execution, [&](TaskRunner& runner) {
    errors = person_log_likelihoods(panel, given, most_exact, RandomStream(seed), runner, target);
  });
  result.attr("errors") = to_r_vector(errors);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List membership_weights(const Rcpp::List& model, const Rcpp::List& data, SEXP draws,
                              int most_exact, bool draw_them, int seed, int stream,
                              const Rcpp::List& execution) {
  const Panel panel = read_panel(model, data);
  const MatrixView given = matrix_view(draws);
  PersonWeights weights;
  run_job(execution, [&](TaskRunner& runner) {
    weights = person_weights(panel, given, most_exact, draw_them, RandomStream(seed).child(stream),
                             runner);
  });
  return Rcpp::List::create(Rcpp::Named("expected") = to_r_matrix(weights.expected),
                            Rcpp::Named("draws") = to_r_matrix(weights.draws));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_intervals(SEXP values, double level, const Rcpp::List& execution) {
  const MatrixView given = matrix_view(values);
  Matrix result;
  run_job(execution, [&](TaskRunner& runner) { result = column_intervals(given, level, runner); });
  return to_r_matrix(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_curves(const Rcpp::List& model, SEXP draws, const Rcpp::List& rows,
                                      int column, double level, bool by_draw,
                                      const Rcpp::List& execution) {
  const Model shape = read_model(model);
  const MatrixView given = matrix_view(draws);
  const Mixtures mixtures{matrix_view(rows["weights"]),
                          matrix_view(rows["spread"]),
                          int_vector_view(rows["owner"]),
                          integer_field(rows, "item"),
                          CohortLayout(int_vector_view(rows["visits"])),
                          int_vector_view(rows["state"]),
                          matrix_view(rows["terms"]),
                          vector_view(rows["times"])};
  Matrix result;
  run_job(execution, [&](TaskRunner& runner) {
    result = by_draw ? drawn_curves(shape, given, mixtures, column, runner)
                     : mixed_curves(shape, given, mixtures, column, level, runner);
  });
  return to_r_matrix(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_states(const Rcpp::List& model, SEXP terms, SEXP draw, int item) {
  const Model shape = read_model(model);
  return to_r_matrix(state_probabilities(shape.items[item], matrix_view(terms),
                                         shape.parameters(matrix_view(draw), 0)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List membership_replicate(const Rcpp::List& model, const Rcpp::List& plan, SEXP draw,
                                int seed, int stream) {
  const Model shape = read_model(model);
  const Plan visits{read_observations(plan), int_vector_view(plan["stop_states"])};
  RandomStream random = RandomStream(seed).child(stream);
  const Replicate cohort =
      replicate_cohort(shape, visits, shape.parameters(matrix_view(draw), 0), random);
  return Rcpp::List::create(Rcpp::Named("states") = Rcpp::IntegerVector(
                                cohort.states.data(), cohort.states.data() + cohort.states.size()),
                            Rcpp::Named("fates") = to_r_matrix(cohort.fates));
}
