#include <vector>

#include "bindings.h"
#include "progression/estimator.h"
#include "progression/forecast.h"
#include "progression/likelihood.h"
#include "progression/random_lines.h"

namespace {

using namespace cogtraj;
using namespace cogtraj::progression;

// `visits` comes from progression_visits() in R.
Visits read_visits(const Rcpp::List& visits) {
  const Rcpp::List values = visits["values"];
  const Rcpp::List scaling = visits["scaling"];
  const auto part = [&](const char* name) -> ScaledView {
    const Rcpp::List by = scaling[name];
    return {matrix_view(values[name]), vector_view(by["centre"]), vector_view(by["spread"])};
  };
  return {CohortLayout(int_vector_view(visits["counts"])),
          part("time"),
          part("outcome"),
          part("stage"),
          part("rate"),
          part("level"),
          number_field(visits, "usual_entry")};
}

// `model` comes from progression_model() in R.
Model read_model(const Rcpp::List& model, const Visits& visits) {
  const VectorView origin = vector_view(model["rate_origin"]);
  return {static_cast<CurveKind>(integer_field(model, "curve_code")),
          visits.scores.cols(),
          visits.stage.cols(),
          visits.rate.cols(),
          visits.level.cols(),
          integer_field(model, "shape_terms"),
          vector_view(model["direction"]),
          number_field(model, "mean_time"),
          vector_view(model["mean_stage"]),
          origin.size() > 0 ? std::optional(origin[0]) : std::nullopt};
}

Search read_search(const Rcpp::List& search) {
  return {vector_view(search["start"]),
          matrix_view(search["freedom"]),
          integer_field(search, "max_iterations"),
          number_field(search, "tolerance"),
          integer_field(search, "with_covariance") != 0,
          integer_field(search, "straighten") != 0};
}

Rcpp::List write_estimate(const Estimate& found) {
  return Rcpp::List::create(
      Rcpp::Named("parameters") = to_r_vector(found.parameters),
      Rcpp::Named("log_likelihood") = found.log_likelihood,
      Rcpp::Named("covariance") = to_r_matrix(found.covariance),
      Rcpp::Named("evaluations") = found.evaluations, Rcpp::Named("converged") = found.converged,
      Rcpp::Named("confirmed") = found.confirmed, Rcpp::Named("resolved") = found.resolved);
}

}  // namespace

// The log-likelihood followed by its gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector progression_likelihood(const Rcpp::List& visits, const Rcpp::List& model,
                                           SEXP parameters, const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  const Model shape = read_model(model, data);
  const Parameters point(shape, vector_view(parameters));
  Vector result(shape.size() + 1);
  run_job(execution, [&](TaskRunner& runner) {
    const Likelihood found = log_likelihood(Panel(data, runner), point, false, runner);
    result << found.value, found.gradient;
  });
  return to_r_vector(result);
}

// One estimate for each search, which carries its own `model`.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_maximise(const Rcpp::List& visits, const Rcpp::List& searches,
                                const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  std::vector<std::pair<Model, Search>> jobs;
  for (SEXP element : searches) {
    const Rcpp::List search(element);
    jobs.emplace_back(read_model(search["model"], data), read_search(search));
  }
  std::vector<Estimate> estimates(jobs.size());
  run_job(execution, [&](TaskRunner& runner) {
    const Panel panel(data, runner);
    runner.for_each(static_cast<Index>(jobs.size()), [&](Index k) {
      estimates[k] = estimate(panel, jobs[k].first, jobs[k].second, runner);
    });
  });
  Rcpp::List result(searches.size());
  for (Index k = 0; k < searches.size(); ++k) result[k] = write_estimate(estimates[k]);
  return result;
}

// With `z` zero, only the means are found.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_forecast(const Rcpp::List& visits, const Rcpp::List& model, SEXP parameters,
                                SEXP errors, int target, double z, const Rcpp::List& execution) {
  const Visits data = read_visits(visits);
  const Model shape = read_model(model, data);
  const Parameters point(shape, vector_view(parameters));
  const Matrix directions = matrix_view(errors);
  Forecast found;
  run_job(execution, [&](TaskRunner& runner) {
    const Panel panel(data, runner);
    if (z > 0) {
      found = forecast(panel, point, directions, static_cast<Target>(target), z, runner);
    } else {
      found.mean = forecast_mean(panel, point, static_cast<Target>(target), runner);
    }
  });
  return Rcpp::List::create(Rcpp::Named("estimate") = to_r_matrix(found.mean),
                            Rcpp::Named("sd") = to_r_matrix(found.sd),
                            Rcpp::Named("lower") = to_r_matrix(found.lower),
                            Rcpp::Named("upper") = to_r_matrix(found.upper));
}

// `measure` has the fields of a Measure, with `counts` for its layout.
// [[Rcpp::export(rng = false)]]
Rcpp::List progression_random_lines(const Rcpp::List& measure, const Rcpp::List& execution) {
  const Measure data{CohortLayout(int_vector_view(measure["counts"])),
                     vector_view(measure["value"]),
                     vector_view(measure["curve_time"]),
                     vector_view(measure["line_time"]),
                     int_vector_view(measure["group"]),
                     integer_field(measure, "groups")};
  RandomLines found;
  run_job(execution, [&](TaskRunner& runner) { found = fit_random_lines(data, runner); });
  return Rcpp::List::create(Rcpp::Named("deviance") = found.deviance,
                            Rcpp::Named("coefficients") = to_r_matrix(found.coefficients),
                            Rcpp::Named("terms") = static_cast<int>(found.terms));
}
