// What follows from one point. Each function takes the `model` and `arrays` of R/mixture-model.R.

#include <algorithm>
#include <numeric>

#include "mixture/people.h"
#include "mixture/simulate.h"
#include "mixture_reading.h"

using namespace cogtraj;
using namespace cogtraj::mixture;

namespace {

Rcpp::List to_r_people(const People& people) {
  return Rcpp::List::create(Rcpp::Named("posterior") = to_r_matrix(people.posterior),
                            Rcpp::Named("effects") = to_r_matrix(people.effects),
                            Rcpp::Named("uncertainty") = to_r_matrix(people.uncertainty));
}

IntVector largest_first(const Likelihood& likelihood, const Vector& point) {
  const Expectations expected = likelihood.expect(decode(likelihood.shape, point));
  IntVector order(likelihood.shape.classes);
  std::iota(order.data(), order.data() + order.size(), 0);
  std::stable_sort(order.data(), order.data() + order.size(), [&](int a, int b) {
    return expected.classes[a].size > expected.classes[b].size;
  });
  return order;
}

}  // namespace

// Polishes a solution, puts its classes in `order` (by decreasing size, if that is empty), and
// gives all that a fit needs; or only the `flaw` that the polish brought out.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_conclude(const Rcpp::List& model, const Rcpp::List& arrays,
                            const Rcpp::List& plan, SEXP solution, SEXP order,
                            const Rcpp::List& execution) {
  const Problem problem(model, arrays);
  const SearchPlan settings = read_plan(plan);
  const IntVector chosen = int_vector_view(order);
  Vector point = vector_view(solution);
  Vector gradient;
  double log_likelihood = 0;
  Matrix information, score_products, jacobian;
  People people;
  Flaw flaw = Flaw::kNone;
  problem.run(execution, [&](const Likelihood& likelihood) {
    const Solution polished = finish(likelihood, settings, point, 1e-11);
    flaw = polished.flaw;
    if (flaw != Flaw::kNone) return;
    point = polished.point;
    point = reorder_classes(problem.shape, point,
                            chosen.size() > 0 ? chosen : largest_first(likelihood, point));
    log_likelihood = likelihood.evaluate(point, gradient);
    information = numerical_information(likelihood.objective(), point, likelihood.runner);
    score_products = likelihood.score_products(point);
    jacobian = estimates_jacobian(problem.shape, problem.scaling, point);
    people = describe_people(likelihood, point);
  });
  return Rcpp::List::create(
      Rcpp::Named("flaw") = static_cast<int>(flaw), Rcpp::Named("point") = to_r_vector(point),
      Rcpp::Named("log_likelihood") = log_likelihood,
      Rcpp::Named("gradient") = to_r_vector(gradient),
      Rcpp::Named("information") = to_r_matrix(information),
      Rcpp::Named("score_products") = to_r_matrix(score_products),
      Rcpp::Named("jacobian") = to_r_matrix(jacobian), Rcpp::Named("people") = to_r_people(people));
}

// The working log-likelihood, its gradient, and each person's part of the gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_scores(const Rcpp::List& model, const Rcpp::List& arrays, SEXP point,
                          const Rcpp::List& execution) {
  const VectorView at = vector_view(point);
  double log_likelihood = 0;
  Vector gradient;
  Matrix scores;
  Problem(model, arrays).run(execution, [&](const Likelihood& likelihood) {
    log_likelihood = likelihood.evaluate(at, gradient);
    scores = likelihood.scores(at);
  });
  return Rcpp::List::create(Rcpp::Named("log_likelihood") = log_likelihood,
                            Rcpp::Named("gradient") = to_r_vector(gradient),
                            Rcpp::Named("scores") = to_r_matrix(scores));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_people(const Rcpp::List& model, const Rcpp::List& arrays, SEXP point,
                          const Rcpp::List& execution) {
  const VectorView at = vector_view(point);
  People people;
  Problem(model, arrays).run(execution, [&](const Likelihood& likelihood) {
    people = describe_people(likelihood, at);
  });
  return to_r_people(people);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix mixture_simulate(const Rcpp::List& model, const Rcpp::List& arrays, SEXP point,
                                     int count, int seed, const Rcpp::List& execution) {
  const Problem problem(model, arrays);
  const VectorView at = vector_view(point);
  const RandomStream root(seed);
  Matrix outcomes(problem.design.layout.rows(), count);
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(count, [&](Index draw) {
      RandomStream random = root.child(draw);
      outcomes.col(draw) =
          simulate_outcome(problem.design, problem.shape, problem.scaling, at, random);
    });
  });
  return to_r_matrix(outcomes);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_to_estimates(const Rcpp::List& model, SEXP point) {
  return to_r_vector(to_estimates(read_shape(model), read_scaling(model), vector_view(point)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_to_point(const Rcpp::List& model, SEXP estimates) {
  return to_r_vector(to_point(read_shape(model), read_scaling(model), vector_view(estimates)));
}
