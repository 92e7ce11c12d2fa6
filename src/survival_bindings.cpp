// Events, for any model. `parameters` are those of survival/hazards.h.

#include "survival_bindings.h"

#include "likelihood_bindings.h"
#include "survival/risks.h"

namespace cogtraj::survival {

namespace {

SEXP optional_field(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? static_cast<SEXP>(list[name]) : R_NilValue;
}

}  // namespace

std::optional<Form> read_form(const Rcpp::List& holder) {
  if (Rf_isNull(optional_field(holder, "events"))) return std::nullopt;
  const Rcpp::List events = holder["events"];
  Form form{Rf_xlength(events["hazards"]),
            integer_field(events, "illness") != 0,
            Rf_xlength(events["covariates"]),
            integer_field(events, "associated") != 0,
            std::nullopt,
            number_field(events, "widest_panel")};
  if (Rf_isNull(optional_field(events, "basis"))) return form;
  const Rcpp::List basis = events["basis"];
  form.basis = Basis{vector_view(basis["knots"]), matrix_view(basis["taylor"]),
                     matrix_view(basis["before"])};
  return form;
}

std::optional<HazardScaling> read_hazard_scaling(const Rcpp::List& holder) {
  const std::optional<Form> form = read_form(holder);
  if (!form) return std::nullopt;
  const Rcpp::List events = holder["events"];
  return HazardScaling{*form,
                       vector_view(events["log_rates"]),
                       number_field(events, "log_time"),
                       number_field(events, "log_time_sd"),
                       vector_view(events["centre"]),
                       vector_view(events["sd"]),
                       number_field(events, "lead_unit"),
                       vector_view(events["range"])[0] - number_field(events, "origin")};
}

std::optional<FollowUp> read_follow_up(const Rcpp::List& holder) {
  if (Rf_isNull(optional_field(holder, "follow_up"))) return std::nullopt;
  const Rcpp::List people = holder["follow_up"];
  const auto column = [&](const char* name) { return vector_view(people[name]); };
  return FollowUp{
      column("entry"),    column("exit"),   column("status"), matrix_view(people["covariates"]),
      column("earliest"), column("latest"), column("ill")};
}

}  // namespace cogtraj::survival

using namespace cogtraj;
using namespace cogtraj::survival;

// The log probability of no event by each of `times`, with a column for each class.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix survival_event_free(const Rcpp::List& model, SEXP parameters, SEXP times,
                                        SEXP covariates, SEXP leads) {
  const Form form = read_form(model).value();
  const Hazards hazards(form, matrix_view(parameters));
  const VectorView at = vector_view(times), ahead = vector_view(leads);
  const MatrixView design = matrix_view(covariates);
  Matrix result(at.size(), hazards.classes());
  Hazards::Person person{};
  for (Index i = 0; i < at.size(); ++i) {
    person.covariates = design.row(i);
    person.lead = ahead[i];
    for (person.k = 0; person.k < hazards.classes(); ++person.k) {
      result(i, person.k) = hazards.log_event_free(person, at[i]);
    }
  }
  return to_r_matrix(result);
}

// A row for each person: the fields of their Fate. Their follow-up's status is not read.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix survival_fates(const Rcpp::List& model, SEXP parameters,
                                   const Rcpp::List& arrays, SEXP classes, SEXP leads,
                                   SEXP exponentials) {
  const Form form = read_form(model).value();
  const Hazards hazards(form, matrix_view(parameters));
  const FollowUp people = read_follow_up(arrays).value();
  const IntVectorView own = int_vector_view(classes);
  const VectorView ahead = vector_view(leads);
  const MatrixView draws = matrix_view(exponentials);
  Matrix result(own.size(), 3);
  for (Index i = 0; i < own.size(); ++i) {
    const Fate fate = hazards.draw({own[i], people.covariates.row(i), ahead[i]}, people.entry[i],
                                   people.exit[i], draws.col(i));
    result.row(i) = fate.row();
  }
  return to_r_matrix(result);
}

// `people` has the fields of Possibilities.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix survival_risks(const Rcpp::List& model, SEXP parameters,
                                   const Rcpp::List& arrays, const Rcpp::List& people, SEXP owner,
                                   const Rcpp::List& execution) {
  const Form form = read_form(model).value();
  const FollowUp spans = read_follow_up(arrays).value();
  const Possibilities known{matrix_view(people["weights"]), matrix_view(people["leads"]),
                            integer_field(people, "count")};
  const MatrixView draws = matrix_view(parameters);
  const IntVectorView owners = int_vector_view(owner);
  Matrix result;
  run_job(execution, [&](TaskRunner& runner) {
    result = risks({form, spans}, draws, known, owners, runner);
  });
  return to_r_matrix(result);
}

// Points, a column each, with the hazards' rows put on the user's scale.
// [[Rcpp::export(rng = false)]]
SEXP survival_to_estimates(const Rcpp::List& model, int classes, SEXP points) {
  const HazardScaling scaling = read_hazard_scaling(model).value();
  const HazardLayout layout(read_table(model), classes);
  return likelihood::convert_columns(points, [&](const Vector& point) {
    Vector estimates = point;
    scaling.to_estimates(layout, point, 0, estimates);
    return estimates;
  });
}
