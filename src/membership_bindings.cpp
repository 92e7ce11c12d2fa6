#include <vector>

#include "bindings.h"
#include "membership/chain.h"
#include "membership/curves.h"
#include "membership/people.h"
#include "membership/replicate.h"

using namespace cogtraj;
using namespace cogtraj::membership;

namespace {

int integer(const Rcpp::List& list, const char* name) { return Rcpp::as<int>(list[name]); }
double number(const Rcpp::List& list, const char* name) { return Rcpp::as<double>(list[name]); }

Model read_model(const Rcpp::List& model) {
  return {integer(model, "profiles"), integer(model, "states"), integer(model, "terms"),
          integer(model, "covariates"), integer(model, "survival") != 0};
}

Observations read_observations(const Rcpp::List& data) {
  return {CohortLayout(int_vector_view(data["visits"])),
          int_vector_view(data["states"]),
          matrix_view(data["terms"]),
          matrix_view(data["covariates"]),
          vector_view(data["entry"]),
          vector_view(data["exit"]),
          vector_view(data["died"])};
}

PositivePrior read_positive_prior(SEXP values) {
  const VectorView given = vector_view(values);
  return {given[0], given[1], given[2], given[3]};
}

Prior read_prior(const Rcpp::List& prior) {
  return {matrix_view(prior["trajectory"]), matrix_view(prior["membership"]),
          read_positive_prior(prior["shape"]), read_positive_prior(prior["scale"]),
          number(prior, "log_reference")};
}

}  // namespace

// The marginal log posterior at `coordinates`, for the package's own tests.
// [[Rcpp::export(rng = false)]]
Rcpp::List membership_density(const Rcpp::List& model, const Rcpp::List& data,
                              const Rcpp::List& prior, SEXP anchors, SEXP coordinates) {
  const Panel panel(read_model(model), read_observations(data));
  const Prior belief = read_prior(prior);
  const TaskRunner runner;
  Posterior posterior(panel, belief, int_vector_view(anchors), runner);
  ExactSum sum(panel.model.profiles, panel.most_factors, ExactSum::Wanted::kGradient);
  Vector gradient(panel.model.size());
  const double value = posterior.marginal(sum)(vector_view(coordinates), gradient);
  return Rcpp::List::create(
      Rcpp::Named("value") = value, Rcpp::Named("gradient") = to_r_vector(gradient),
      Rcpp::Named("parameters") = to_r_matrix(posterior.to_parameters(matrix_view(coordinates))));
}

// A column per start: the mode's parameters, and then its log mass.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_climb(const Rcpp::List& model, const Rcpp::List& data,
                                     const Rcpp::List& prior, SEXP starts,
                                     const Rcpp::List& execution) {
  const Panel panel(read_model(model), read_observations(data));
  const Prior belief = read_prior(prior);
  const MatrixView from = matrix_view(starts);
  Matrix modes(from.rows() + 1, from.cols());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(from.cols(), [&](Index start) {
      Posterior posterior(panel, belief, IntVector::Zero(panel.model.profiles), runner);
      const Mode mode = find_mode(panel, posterior, panel.model.parameters(from, start));
      modes.col(start) << flatten(mode.parameters), mode.log_mass;
    });
  });
  return to_r_matrix(modes);
}

// `streams` has an element, and `modes` and `anchors` a column, for each chain.
// [[Rcpp::export(rng = false)]]
Rcpp::List membership_sample(const Rcpp::List& model, const Rcpp::List& data,
                             const Rcpp::List& prior, SEXP modes, SEXP anchors, SEXP streams,
                             const Rcpp::List& settings, const Rcpp::List& execution) {
  const Panel panel(read_model(model), read_observations(data));
  const Prior belief = read_prior(prior);
  const MatrixView starts = matrix_view(modes);
  const IntVectorView anchor = int_vector_view(anchors);
  const IntVectorView stream = int_vector_view(streams);
  const ChainSettings plan{integer(settings, "warm_up"), integer(settings, "draws"),
                           integer(settings, "thin"), number(settings, "acceptance"),
                           integer(settings, "max_depth")};
  const auto run = integer(settings, "gibbs") != 0 ? run_gibbs : run_hamiltonian;
  const RandomStream root(integer(settings, "seed"));
  const Index profiles = panel.model.profiles;
  std::vector<Chain> chains(stream.size());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(stream.size(), [&](Index c) {
      Posterior posterior(panel, belief, anchor.segment(c * profiles, profiles), runner);
      RandomStream random = root.child(stream[c]);
      chains[c] = run(panel, posterior, panel.model.parameters(starts, c), plan, random, runner);
    });
  });
  Rcpp::List result(stream.size());
  for (Index c = 0; c < stream.size(); ++c) {
    result[c] = Rcpp::List::create(Rcpp::Named("draws") = to_r_matrix(chains[c].draws),
                                   Rcpp::Named("statistics") = to_r_matrix(chains[c].statistics));
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_relabel(const Rcpp::List& model, const Rcpp::List& data, SEXP draws,
                                       bool ends_highest, const Rcpp::List& execution) {
  const Panel panel(read_model(model), read_observations(data));
  const MatrixView given = matrix_view(draws);
  Matrix sorted(given.rows(), given.cols());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(given.cols(), [&](Index draw) {
      sorted.col(draw) =
          flatten(slowest_first(panel, panel.model.parameters(given, draw), ends_highest));
    });
  });
  return to_r_matrix(sorted);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_log_lik(const Rcpp::List& model, const Rcpp::List& data, SEXP draws,
                                       const Rcpp::List& execution) {
  const Observations observations = read_observations(data);
  const Panel panel(read_model(model), observations);
  const MatrixView given = matrix_view(draws);
  Rcpp::NumericMatrix result(static_cast<int>(given.cols()),
                             static_cast<int>(observations.layout.people()));
  const Eigen::Map<Matrix> target(result.begin(), result.nrow(), result.ncol());
  run_job(execution,
          [&](TaskRunner& runner) { person_log_likelihoods(panel, given, runner, target); });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List membership_weights(const Rcpp::List& model, const Rcpp::List& data, SEXP draws,
                              int most_exact, bool draw_them, int seed, int stream,
                              const Rcpp::List& execution) {
  const Panel panel(read_model(model), read_observations(data));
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
Rcpp::NumericMatrix membership_state_curves(const Rcpp::List& model, SEXP draws, SEXP weights,
                                            SEXP owner, SEXP terms, int state, double level,
                                            const Rcpp::List& execution) {
  const Model shape = read_model(model);
  const MatrixView given = matrix_view(draws);
  const MatrixView rows = matrix_view(terms);
  const Mixtures mixtures{matrix_view(weights), int_vector_view(owner)};
  Matrix result;
  run_job(execution, [&](TaskRunner& runner) {
    result = state_curves(shape, given, mixtures, rows, state, level, runner);
  });
  return to_r_matrix(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_survival_curves(const Rcpp::List& model, SEXP draws, SEXP weights,
                                               SEXP owner, SEXP times, SEXP alive_at, double level,
                                               const Rcpp::List& execution) {
  const Model shape = read_model(model);
  const MatrixView given = matrix_view(draws);
  const VectorView until = vector_view(times);
  const VectorView from = vector_view(alive_at);
  const Mixtures mixtures{matrix_view(weights), int_vector_view(owner)};
  Matrix result;
  run_job(execution, [&](TaskRunner& runner) {
    result = survival_curves(shape, given, mixtures, until, from, level, runner);
  });
  return to_r_matrix(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List membership_replicate(const Rcpp::List& model, const Rcpp::List& plan, SEXP draw,
                                int seed, int stream) {
  const Model shape = read_model(model);
  const Plan visits{read_observations(plan), vector_view(plan["times"]),
                    integer(plan, "stop_state")};
  RandomStream random = RandomStream(seed).child(stream);
  const Replicate cohort =
      replicate_cohort(shape, visits, shape.parameters(matrix_view(draw), 0), random);
  return Rcpp::List::create(Rcpp::Named("states") = Rcpp::IntegerVector(
                                cohort.states.data(), cohort.states.data() + cohort.states.size()),
                            Rcpp::Named("deaths") = to_r_vector(cohort.deaths));
}
