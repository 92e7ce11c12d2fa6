#include <vector>

#include "family_bindings.h"
#include "likelihood_bindings.h"
#include "progression/coordinates.h"
#include "progression/forecast.h"
#include "progression/likelihood.h"
#include "survival_bindings.h"

namespace {

using namespace cogtraj;
using namespace cogtraj::progression;

// `holder` is a model or its visits.
Scalings read_scalings(const Rcpp::List& holder) {
  const Rcpp::List scaling = holder["scaling"];
  const auto part = [&](const char* name) -> Scaling {
    const Rcpp::List by = scaling[name];
    return {vector_view(by["centre"]), vector_view(by["sd"])};
  };
  return {part("time"), part("outcome"), part("stage"), part("rate"), part("level"), part("pace")};
}

std::vector<family::Family> read_families(const Rcpp::List& holder) {
  std::vector<family::Family> families;
  for (SEXP one : Rcpp::as<Rcpp::List>(holder["families"]))
    families.push_back(family::read_family(one));
  return families;
}

// `visits` comes from progression_visits() in R.
Visits read_visits(const Rcpp::List& visits) {
  const Rcpp::List values = visits["values"];
  const Scalings by = read_scalings(visits);
  return {CohortLayout(int_vector_view(visits["counts"])),
          {matrix_view(values["time"]), by.time},
          {matrix_view(values["outcome"]), by.outcome},
          {matrix_view(values["stage"]), by.stage},
          {matrix_view(values["rate"]), by.rate},
          {matrix_view(values["level"]), by.level},
          {matrix_view(values["pace"]), by.pace},
          vector_view(visits["marks"]),
          vector_view(visits["weights"]),
          read_families(visits),
          matrix_view(values["observed"]),
          vector_view(visits["entries"]),
          survival::read_form(visits),
          survival::read_follow_up(visits)};
}

// `model` comes from progression_model() in R.
Model read_model(const Rcpp::List& model) {
  const VectorView direction = vector_view(model["direction"]);
  const VectorView origin = vector_view(model["rate_origin"]);
  Model result(read_table(model), direction.size(), integer_field(model, "subtypes"));
  if (integer_field(model, "known_subtype") > 0)
    result.known_subtype = integer_field(model, "known_subtype") - 1;
  result.least_width = number_field(model, "least_width");
  result.curve = Rcpp::as<std::string>(model["curve"]);
  result.families = read_families(model);
  result.hazards = survival::read_hazard_scaling(model);
  if (result.hazards) result.hazard_stage = vector_view(model["hazard_stage"]);
  result.direction = direction;
  result.uncorrelated = int_vector_view(model["uncorrelated"]);
  result.mean_time = number_field(model, "mean_time");
  result.mean_stage = vector_view(model["mean_stage"]);
  if (origin.size() > 0) result.rate_origin = origin[0];
  return result;
}

struct Start {
  Model model;
  Vector parameters;
  likelihood::Constraints constraints;
};

Start read_start(const Rcpp::List& start) {
  return {read_model(start["model"]), vector_view(start["parameters"]),
          likelihood::read_constraints(start["constraints"])};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP progression_to_estimates(const Rcpp::List& model, SEXP parameters, bool reported = false) {
  const Model shape = read_model(model);
  const Scalings scalings = read_scalings(model);
  return likelihood::convert_columns(
      parameters, [&](const Vector& one) { return to_estimates(shape, scalings, one, reported); });
}

// [[Rcpp::export(rng = false)]]
SEXP progression_from_estimates(const Rcpp::List& model, SEXP estimates) {
  const Model shape = read_model(model);
  const Scalings scalings = read_scalings(model);
  return likelihood::convert_columns(
      estimates, [&](const Vector& one) { return from_estimates(shape, scalings, one); });
}

// The log-likelihood and its gradient, at `offset` from the point that gives these parameters.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector progression_likelihood(const Rcpp::List& visits, const Rcpp::List& model,
                                           SEXP parameters, SEXP offset, int least_nodes,
                                           const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  const Scalings scalings = read_scalings(visits);
  const Model shape = read_model(model);
  const Vector point = to_point(shape, vector_view(parameters)) + vector_view(offset);
  Vector result(shape.size + 1);
  run_job(execution, [&](TaskRunner& runner) {
    const Panel panel(data, runner);
    Likelihood exact(panel, shape, scalings, {}, runner);
    exact.least_nodes = least_nodes;
    const likelihood::Evaluation found = exact.evaluate(point, false);
    result << found.value, found.gradient;
  });
  return to_r_vector(result);
}

// An estimate from each start, with its `point` and `directions` in terms of the parameters.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_maximise(const Rcpp::List& visits, const Rcpp::List& starts,
                                int max_iterations, double tolerance, bool with_information,
                                bool with_scores, const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  const Scalings scalings = read_scalings(visits);
  const likelihood::Stopping stopping{max_iterations, tolerance};
  std::vector<Start> jobs;
  for (SEXP start : starts) jobs.push_back(read_start(start));
  std::vector<likelihood::Estimate> estimates(jobs.size());
  run_job(execution, [&](TaskRunner& runner) {
    const Panel panel(data, runner);
    runner.for_each(static_cast<Index>(jobs.size()), [&](Index k) {
      const Likelihood model(panel, jobs[k].model, scalings, jobs[k].constraints, runner);
      const Vector start = to_point(jobs[k].model, jobs[k].parameters);
      estimates[k] = with_information
                         ? confirm_maximum(model, start, stopping, with_scores)
                         : likelihood::Estimate{find_maximum(model, start, stopping), {}};
      const Linearised found = from_point(jobs[k].model, estimates[k].solution.point);
      estimates[k].solution.point = found.parameters;
      Matrix& directions = estimates[k].information.directions;
      if (directions.size() > 0) directions = found.jacobian * directions;
    });
  });
  Rcpp::List result(starts.size());
  for (Index k = 0; k < starts.size(); ++k) result[k] = likelihood::to_r_estimate(estimates[k]);
  return result;
}

// Fits each of several cohorts from one start, and gives its people's scores in one `position`.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_scores(const Rcpp::List& cohorts, const Rcpp::List& start, int position,
                              int max_iterations, double tolerance, const Rcpp::List& execution) {
  const Start from = read_start(start);
  const Scalings scalings = read_scalings(start["model"]);
  std::vector<Visits> data;
  for (SEXP visits : cohorts) data.push_back(read_visits(visits));
  std::vector<Vector> scores(data.size());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(static_cast<Index>(data.size()), [&](Index k) {
      const Panel panel(data[k], runner);
      const Likelihood model(panel, from.model, scalings, from.constraints, runner);
      const likelihood::Solution found =
          find_maximum(model, to_point(from.model, from.parameters), {max_iterations, tolerance});
      scores[k] = model.scores(found.point).col(position - 1);
    });
  });
  Rcpp::List result(cohorts.size());
  for (Index k = 0; k < cohorts.size(); ++k) result[k] = to_r_vector(scores[k]);
  return result;
}

// With `z` zero, only the means are found.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_forecast(const Rcpp::List& visits, const Rcpp::List& model, SEXP parameters,
                                SEXP root, int target, double z, int power,
                                const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  const Model shape = read_model(model);
  const Vector point = vector_view(parameters);
  const Matrix directions = matrix_view(root);
  Forecast found;
  run_job(execution, [&](TaskRunner& runner) {
    const Panel panel(data, runner);
    if (z > 0) {
      found = forecast(panel, shape, point, directions, static_cast<Target>(target), z, runner);
    } else {
      found.mean = forecast_mean(panel, {shape, point}, static_cast<Target>(target), runner, power);
    }
  });
  return Rcpp::List::create(Rcpp::Named("estimate") = to_r_matrix(found.mean),
                            Rcpp::Named("sd") = to_r_matrix(found.sd),
                            Rcpp::Named("lower") = to_r_matrix(found.lower),
                            Rcpp::Named("upper") = to_r_matrix(found.upper));
}

// The fields of Leads, for a column of `parameters` each.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_leads(const Rcpp::List& visits, const Rcpp::List& model, SEXP parameters,
                             int count, const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  const Model shape = read_model(model);
  const MatrixView points = matrix_view(parameters);
  Leads found;
  run_job(execution, [&](TaskRunner& runner) {
    found = posterior_leads(Panel(data, runner), shape, points, count, runner);
  });
  return Rcpp::List::create(Rcpp::Named("leads") = to_r_matrix(found.values),
                            Rcpp::Named("weights") = to_r_matrix(found.weights));
}
