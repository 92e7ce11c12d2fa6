// Fitting. `inputs` comes from mixture_inputs() in R.

#include "mixture_bindings.h"

#include <algorithm>
#include <optional>

#include "family_bindings.h"
#include "mixture/bias.h"
#include "mixture/bootstrap.h"
#include "mixture/search.h"
#include "survival_bindings.h"

namespace cogtraj::mixture {

Shape read_shape(const Rcpp::List& model) {
  const Rcpp::List shape = model["shape"];
  return {read_table(model), integer_field(shape, "classes"), integer_field(shape, "predictors"),
          integer_field(shape, "effects"), static_cast<Index>(Rf_xlength(model["families"]))};
}

Scaling read_scaling(const Rcpp::List& model) {
  const Rcpp::List scaling = model["scaling"];
  std::vector<family::Family> families;
  for (SEXP family : Rcpp::as<Rcpp::List>(model["families"]))
    families.push_back(family::read_family(family));
  const auto matrix = [&](const char* name) { return matrix_view(scaling[name]); };
  const VectorView time = vector_view(scaling["time"]);
  return {vector_view(scaling["outcome"]),
          matrix("least_squares"),
          matrix("fixed_root"),
          matrix("fixed_inverse"),
          matrix("span_root"),
          matrix("span_inverse"),
          matrix("membership_root"),
          matrix("membership_inverse"),
          families,
          survival::read_hazard_scaling(model),
          vector_view(scaling["centres"]),
          vector_view(scaling["directions"]),
          time[0],
          time[1]};
}

Inputs read_inputs(const Rcpp::List& inputs) {
  const Rcpp::List arrays = inputs["arrays"];
  const Rcpp::List plan = inputs["plan"];
  return {{CohortLayout(int_vector_view(arrays["visits"])), matrix_view(arrays["fixed"]),
           int_vector_view(arrays["columns"]), matrix_view(arrays["span"]),
           int_vector_view(arrays["own_in_span"]), int_vector_view(arrays["level"]),
           matrix_view(arrays["membership"]), vector_view(arrays["weights"]),
           matrix_view(arrays["outcome"]), vector_view(arrays["time"]),
           survival::read_follow_up(arrays)},
          read_shape(inputs["model"]),
          read_scaling(inputs["model"]),
          likelihood::read_constraints(inputs["constraints"]),
          {integer_field(plan, "round_size"),
           integer_field(plan, "short_iterations"),
           {integer_field(plan, "max_iterations"), number_field(plan, "tolerance")}},
          integer_field(plan, "em_iterations"),
          {number_field(plan, "min_class_size"), number_field(plan, "min_tight_size"),
           vector_view(plan["rounding_variance"])}};
}

void with_likelihood(const Rcpp::List& inputs, const Rcpp::List& execution,
                     const std::function<void(const Likelihood&)>& job) {
  const Inputs model = read_inputs(inputs);
  run_job(execution, [&](TaskRunner& runner) { job({model, model.design.scores, runner}); });
}

}  // namespace cogtraj::mixture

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
  return {read_inputs(candidate), int_vector_view(candidate["searches"])};
}

}  // namespace

// Runs from `point` to convergence or, if it is empty, fits one class.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_finish(const Rcpp::List& inputs, SEXP point, const Rcpp::List& execution) {
  const VectorView given = vector_view(point);
  Solution solution;
  with_likelihood(inputs, execution, [&](const Likelihood& likelihood) {
    solution = given.size() == 0 ? fit_one_class(likelihood) : refit(likelihood, given);
  });
  return to_r_solutions({solution});
}

// The runs of each search in `numbers`. `base` is NULL, or has a `point` and its `classes`.
// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_searches(const Rcpp::List& inputs, SEXP numbers, SEXP patience,
                            SEXP one_class_point, SEXP base, int seed,
                            const Rcpp::List& execution) {
  const IntVectorView chosen = int_vector_view(numbers);
  const IntVectorView failures = int_vector_view(patience);
  const VectorView single = vector_view(one_class_point);
  std::optional<Parameters> fewer;
  if (!Rf_isNull(base)) {
    const Rcpp::List fields(base);
    fewer = decode(read_shape(inputs["model"]).with_classes(integer_field(fields, "classes")),
                   vector_view(fields["point"]));
  }

  std::vector<std::vector<Solution>> results(chosen.size());
  with_likelihood(inputs, execution, [&](const Likelihood& likelihood) {
    const auto search = make_searches(likelihood, single, fewer, RandomStream(seed));
    likelihood.runner.for_each(chosen.size(), [&](Index task) {
      results[task] = search.run(chosen[task], failures[task]);
      likelihood.runner.advance();
    });
  });
  Rcpp::List tables(chosen.size());
  for (Index task = 0; task < chosen.size(); ++task) tables[task] = to_r_solutions(results[task]);
  return tables;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List mixture_conclude(const Rcpp::List& inputs, SEXP solution, SEXP order, bool with_scores,
                            const Rcpp::List& execution) {
  const VectorView point = vector_view(solution);
  const IntVectorView classes = int_vector_view(order);
  likelihood::Estimate estimate;
  with_likelihood(inputs, execution, [&](const Likelihood& model) {
    estimate = conclude(model, point, classes, with_scores);
  });
  return likelihood::to_r_estimate(estimate);
}

// The point to draw replicates from.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_remove_bias(const Rcpp::List& inputs, SEXP point, int seed,
                                        const Rcpp::List& execution) {
  const Inputs model = read_inputs(inputs);
  Vector corrected = vector_view(point);
  run_job(execution, [&](TaskRunner& runner) {
    // Replicates count from one, so this stream is not among theirs.
    corrected = remove_bias(model, corrected, RandomStream(seed).child(0), runner);
  });
  return to_r_vector(corrected);
}

// The statistic of each of `replicates`. `tests` holds the fields of a BootstrapTest for each of
// them, or once for all.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector mixture_replicates(const Rcpp::List& tests, SEXP replicates, int seed,
                                       const Rcpp::List& execution) {
  std::vector<BootstrapTest> bootstraps;
  for (SEXP element : tests) {
    const Rcpp::List test(element);
    bootstraps.push_back({read_candidate(test["null"]), vector_view(test["null_point"]),
                          read_candidate(test["alternative"]), int_vector_view(test["null_rows"]),
                          integer_field(test, "same_form") != 0,
                          integer_field(test, "first_searches"), number_field(test, "observed"),
                          matrix_view(test["drawn"])});
  }
  const IntVectorView chosen = int_vector_view(replicates);
  const RandomStream root(seed);
  Vector statistics(chosen.size());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(chosen.size(), [&](Index task) {
      statistics[task] = run_replicate(bootstraps[bootstraps.size() > 1 ? task : 0],
                                       root.child(chosen[task]), runner);
      runner.advance();
    });
  });
  return to_r_vector(statistics);
}
