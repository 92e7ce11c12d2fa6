// Fitting. Each function takes the `model` and `data` of R/membership-model.R.

#include <optional>
#include <vector>

#include "membership/chain.h"
#include "membership/relabel.h"
#include "membership_reading.h"

using namespace cogtraj;
using namespace cogtraj::membership;

namespace {

PositivePrior read_positive_prior(SEXP values) {
  const VectorView given = vector_view(values);
  return {given[0], given[1], given[2], given[3]};
}

Prior read_prior(const Rcpp::List& prior) {
  return {vector_view(prior["mean"]), matrix_view(prior["precision"]),
          read_positive_prior(prior["shape"]), read_positive_prior(prior["scale"]),
          number_field(prior, "log_reference")};
}

}  // namespace

// The marginal log posterior at `coordinates`, for the package's own tests.
// [[Rcpp::export(rng = false)]]
Rcpp::List membership_density(const Rcpp::List& model, const Rcpp::List& data,
                              const Rcpp::List& prior, SEXP anchors, SEXP coordinates) {
  const Panel panel = read_panel(model, data);
  const Prior priors = read_prior(prior);
  const TaskRunner runner;
  Posterior posterior(panel, priors, int_vector_view(anchors), runner);
  Vector gradient(panel.model.size());
  const double value = posterior.marginal()(vector_view(coordinates), gradient);
  return Rcpp::List::create(
      Rcpp::Named("value") = value, Rcpp::Named("gradient") = to_r_vector(gradient),
      Rcpp::Named("parameters") = to_r_matrix(posterior.to_parameters(matrix_view(coordinates))));
}

// A column per start: the mode's parameters, and then its log mass.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix membership_find_modes(const Rcpp::List& model, const Rcpp::List& data,
                                          const Rcpp::List& prior, SEXP starts,
                                          const Rcpp::List& execution) {
  const Panel panel = read_panel(model, data);
  const Prior priors = read_prior(prior);
  const MatrixView from = matrix_view(starts);
  Matrix modes(from.rows() + 1, from.cols());
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(from.cols(), [&](Index start) {
      Posterior posterior(panel, priors,
                          IntVector::Zero(panel.model.profiles * panel.model.item_count()), runner);
      const Mode mode = find_mode(posterior, panel.model.parameters(from, start));
      modes.col(start) << flatten(mode.parameters), mode.log_mass;
    });
  });
  return to_r_matrix(modes);
}

// `streams` has an element, and `modes` and `anchors` a column, for each chain. With `earlier`
// draws, the chains jump between their regions.
// [[Rcpp::export(rng = false)]]
Rcpp::List membership_sample(const Rcpp::List& model, const Rcpp::List& data,
                             const Rcpp::List& prior, SEXP modes, SEXP anchors, SEXP streams,
                             SEXP earlier, const Rcpp::List& settings,
                             const Rcpp::List& execution) {
  const Panel panel = read_panel(model, data);
  const Prior priors = read_prior(prior);
  const MatrixView starts = matrix_view(modes);
  const IntVectorView anchor = int_vector_view(anchors);
  const IntVectorView stream = int_vector_view(streams);
  const ChainSettings plan{integer_field(settings, "warm_up"), integer_field(settings, "draws"),
                           integer_field(settings, "thin"), number_field(settings, "acceptance"),
                           integer_field(settings, "max_depth")};
  const auto run = integer_field(settings, "gibbs") != 0 ? run_gibbs : run_hamiltonian;
  const RandomStream root(integer_field(settings, "seed"));
  const Index each = panel.model.profiles * panel.model.item_count();
  std::vector<Chain> chains(stream.size());
  Matrix known = matrix_view(earlier);
  run_job(execution, [&](TaskRunner& runner) {
    std::optional<Atlas> atlas;
    if (known.size() > 0) {
      const Posterior posterior(panel, priors, anchor.head(each), runner);
      for (Index j = 0; j < known.cols(); ++j) {
        const MatrixView draw(&known(0, j), panel.model.rows, panel.model.profiles);
        known.col(j) = flatten(posterior.to_coordinates(draw));
      }
      atlas.emplace(known, panel.model.profiles, runner);
    }
    runner.for_each(stream.size(), [&](Index c) {
      Posterior posterior(panel, priors, anchor.segment(c * each, each), runner);
      RandomStream random = root.child(stream[c]);
      const Matrix start = panel.model.parameters(starts, c);
      chains[c] = atlas ? run_jumping(posterior, *atlas, start, plan, random, runner)
                        : run(posterior, start, plan, random, runner);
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
Rcpp::NumericMatrix membership_relabel(const Rcpp::List& model, const Rcpp::List& probes,
                                       SEXP draws, const Rcpp::List& execution) {
  const Model shape = read_model(model);
  const Probes places{matrix_view(probes["terms"]), vector_view(probes["times"])};
  const MatrixView given = matrix_view(draws);
  Matrix sorted;
  run_job(execution, [&](TaskRunner& runner) { sorted = relabel(shape, places, given, runner); });
  return to_r_matrix(sorted);
}
