// Fitting. Each function takes the `model` and `arrays` of R/mixture-model.R.

#include <algorithm>
#include <optional>

#include "mixture/bias.h"
#include "mixture/bootstrap.h"
#include "mixture_reading.h"

using namespace cogtraj;
using namespace cogtraj::mixture;

namespace {

// Vectors with an element for each solution, and a list of their points.
Rcpp::List to_r_solutions(const std::vector<Solution>& solutions) {
  const auto each = [&](auto column, auto field) {
    std::transform(solutions.begin(), solutions.end(), column.begin(), field);
    return column;
  };
  const std::size_t count = solutions.size();
  return Rcpp::List::create(
      Rcpp::Named("log_likelihood") =
          each(Rcpp::NumericVector(count), [](const Solution& x) { return x.log_likelihood; }),
      Rcpp::Named("flaw") = each(Rcpp::IntegerVector(count),
                                 [](const Solution& x) { return static_cast<int>(x.flaw); }),
      Rcpp::Named("converged") =
          each(Rcpp::LogicalVector(count), [](const Solution& x) { return x.converged; }),
      Rcpp::Named("varied") =
          each(Rcpp::LogicalVector(count), [](const Solution& x) { return x.varied; }),
      Rcpp::Named("point") =
          each(Rcpp::List(count), [](const Solution& x) { return to_r_vector(x.point); }));
}

Candidate read_candidate(const Rcpp::List& candidate) {
  const Problem problem(candidate["model"], candidate["arrays"]);
  return {problem.design, problem.shape, problem.scaling, read_plan(candidate["plan"]),
          int_vector_view(candidate["searches"])};
}

}  // namespace

// Runs from `point` to convergence or, if it is empty, fits one class.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_finish(const Rcpp::List& model, const Rcpp::List& arrays, const Rcpp::List& plan,
                          SEXP point, const Rcpp::List& execution) {
  const SearchPlan settings = read_plan(plan);
  const VectorView given = vector_view(point);
  std::vector<Solution> solutions;
  Problem(model, arrays).run(execution, [&](const Likelihood& likelihood) {
    solutions.push_back(given.size() == 0 ? fit_one_class(likelihood, settings)
                                          : refit(likelihood, settings, given));
  });
  return to_r_solutions(solutions);
}

// The runs of each search in `numbers`. `base` is NULL, or has a `point` and its `classes`.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_searches(const Rcpp::List& model, const Rcpp::List& arrays,
                            const Rcpp::List& plan, SEXP numbers, SEXP patience,
                            SEXP one_class_point, SEXP base, int seed,
                            const Rcpp::List& execution) {
  const Problem problem(model, arrays);
  const SearchPlan settings = read_plan(plan);
  const IntVectorView chosen = int_vector_view(numbers);
  const IntVectorView failures = int_vector_view(patience);
  const VectorView single = vector_view(one_class_point);
  std::optional<Parameters> fewer;
  if (!Rf_isNull(base)) {
    const Rcpp::List fields(base);
    fewer = decode(problem.shape.with_classes(integer_field(fields, "classes")),
                   vector_view(fields["point"]));
  }

  std::vector<std::vector<Solution>> results(chosen.size());
  problem.run(execution, [&](const Likelihood& likelihood) {
    const Search search(likelihood, settings, single, fewer, RandomStream(seed));
    likelihood.runner.for_each(chosen.size(), [&](Index task) {
      results[task] = search.run(chosen[task], failures[task]);
      likelihood.runner.advance();
    });
  });
  Rcpp::List tables(chosen.size());
  for (Index task = 0; task < chosen.size(); ++task) tables[task] = to_r_solutions(results[task]);
  return tables;
}

// The point to draw replicates from. `null` has the fields of a Candidate.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_remove_bias(const Rcpp::List& null, SEXP point, int seed,
                                        const Rcpp::List& execution) {
  const Candidate candidate = read_candidate(null);
  Vector corrected = vector_view(point);
  run_job(execution, [&](TaskRunner& runner) {
    // Replicates count from one, so this stream is not among theirs.
    corrected = remove_bias(candidate, corrected, RandomStream(seed).child(0), runner);
  });
  return to_r_vector(corrected);
}

// The statistic of each of `replicates`. `test` has the fields of a BootstrapTest.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_replicates(const Rcpp::List& test, SEXP replicates, int seed,
                                       const Rcpp::List& execution) {
  const BootstrapTest bootstrap{
      read_candidate(test["null"]),          vector_view(test["null_point"]),
      read_candidate(test["alternative"]),   int_vector_view(test["null_rows"]),
      integer_field(test, "same_form") != 0, integer_field(test, "first_searches"),
      number_field(test, "observed")};
  const IntVectorView chosen = int_vector_view(replicates);
  const RandomStream root(seed);
  Vector statistics(chosen.size());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(chosen.size(), [&](Index task) {
      statistics[task] = run_replicate(bootstrap, root.child(chosen[task]), runner);
      runner.advance();
    });
  });
  return to_r_vector(statistics);
}
