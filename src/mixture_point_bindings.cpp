// What follows from one point. `inputs` comes from mixture_inputs() in R.

#include "mixture/people.h"
#include "mixture/simulate.h"
#include "mixture_bindings.h"

using namespace cogtraj;
using namespace cogtraj::mixture;

// The working log-likelihood, its gradient, and each person's part of the gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_scores(const Rcpp::List& inputs, SEXP point, const Rcpp::List& execution,
                          bool exact = true) {
  const VectorView at = vector_view(point);
  likelihood::Evaluation found;
  Matrix scores;
  with_likelihood(inputs, execution, [&](const Likelihood& given) {
    const Likelihood model = exact ? given.exactly(at) : given;
    found = model.evaluate(at, false);
    scores = model.scores(at);
  });
  return Rcpp::List::create(Rcpp::Named("log_likelihood") = found.value,
                            Rcpp::Named("gradient") = to_r_vector(found.gradient),
                            Rcpp::Named("scores") = to_r_matrix(scores));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_people(const Rcpp::List& inputs, SEXP point, const Rcpp::List& execution) {
  const VectorView at = vector_view(point);
  People people;
  with_likelihood(inputs, execution, [&](const Likelihood& model) {
    people = describe_people(model.exactly(at), at);
  });
  return Rcpp::List::create(Rcpp::Named("posterior") = to_r_matrix(people.posterior),
                            Rcpp::Named("effects") = to_r_matrix(people.effects),
                            Rcpp::Named("uncertainty") = to_r_matrix(people.uncertainty));
}

// Class probabilities at some points that lie close together, a column each. The result has a row
// per point, and a column per class within person.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix mixture_posteriors(const Rcpp::List& inputs, SEXP points,
                                       const Rcpp::List& execution) {
  const MatrixView at = matrix_view(points);
  Matrix result;
  with_likelihood(inputs, execution, [&](const Likelihood& given) {
    const Likelihood model = given.exactly(at.col(0));
    result.resize(at.cols(), model.people() * model.shape.classes);
    model.runner.for_each(at.cols(), [&](Index j) {
      const Matrix by_person = describe_people(model, at.col(j)).posterior.transpose();
      result.row(j) = VectorView(by_person.data(), by_person.size());
    });
  });
  return to_r_matrix(result);
}

// The fields of Paths, in src/mixture/people.h.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_paths(const Rcpp::List& inputs, SEXP points, const Rcpp::List& execution) {
  const MatrixView at = matrix_view(points);
  Paths paths;
  with_likelihood(inputs, execution,
                  [&](const Likelihood& model) { paths = find_paths(model.closely(), at); });
  return Rcpp::List::create(Rcpp::Named("means") = to_r_matrix(paths.means),
                            Rcpp::Named("variances") = to_r_matrix(paths.variances),
                            Rcpp::Named("changes") = to_r_matrix(paths.changes));
}

// A column for each outcome within each draw.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix mixture_simulate(const Rcpp::List& inputs, SEXP point, SEXP classes, int count,
                                     int seed, const Rcpp::List& execution) {
  const Inputs model = read_inputs(inputs);
  const VectorView at = vector_view(point);
  const IntVector given = int_vector_view(classes);
  const RandomStream root(seed);
  const Index each = model.shape.outcomes;
  Matrix outcomes(model.design.layout.rows(), count * each);
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(count, [&](Index draw) {
      RandomStream random = root.child(draw);
      outcomes.middleCols(draw * each, each) = simulate_latent(model, at, given, random);
    });
  });
  return to_r_matrix(outcomes);
}

// [[Rcpp::export(rng = false)]]
SEXP mixture_to_estimates(const Rcpp::List& model, SEXP points) {
  const Shape shape = read_shape(model);
  const Scaling scaling = read_scaling(model);
  return likelihood::convert_columns(
      points, [&](const Vector& point) { return to_estimates(shape, scaling, point); });
}

// [[Rcpp::export(rng = false)]]
SEXP mixture_to_point(const Rcpp::List& model, SEXP estimates) {
  const Shape shape = read_shape(model);
  const Scaling scaling = read_scaling(model);
  return likelihood::convert_columns(
      estimates, [&](const Vector& one) { return to_point(shape, scaling, one); });
}
