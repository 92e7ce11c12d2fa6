#include <optional>

#include "core/hamiltonian_monte_carlo.h"
#include "membership/chain.h"
#include "membership/indicators.h"

namespace cogtraj::membership {

namespace {

constexpr int kCollapsedSweeps = 2;
constexpr int kSettlingRounds = 25;

// Each round draws the indicators, the membership coefficients given their counts, the weights, and
// the profiles given the weights. Each of the two Hamiltonian steps thus has one kind of unknown
// integrated out, which mixes far better than conditioning on both.
class GibbsSampler {
 public:
  // The sampler must not be moved, since its steps refer to it.
  GibbsSampler(Posterior& posterior, const Matrix& mode, const ChainSettings& settings,
               RandomStream& random)
      : model_(posterior.panel().model),
        posterior_(posterior),
        random_(random),
        coordinates_(posterior.to_coordinates(mode)),
        weights_(posterior.panel().blocks.size() * model_.profiles),
        counts_(weights_.size()) {
    for (Lanes& weight : weights_) weight.person.fill(1);
    for (int round = 0; round < kSettlingRounds; ++round) {
      update_counts();
      update_weights();
    }
    const auto given_weights = [this](Index block, Workspace& work) {
      mix_factors(work, &weights_[block * model_.profiles]);
    };
    const auto given_counts = [this](Index block, Workspace& work) {
      weigh_counts(work, &counts_[block * model_.profiles]);
    };
    profile_step_ = make_step(0, model_.rows - model_.covariates, given_weights,
                              Likelihood::Factors::kUsed, settings);
    if (model_.covariates == 0) return;
    membership_step_ = make_step(model_.membership, model_.covariates, given_counts,
                                 Likelihood::Factors::kUnused, settings);
  }

  Iteration iterate() {
    update_counts();
    const bool diverged = take(membership_step_).divergent;
    update_weights();
    Transition transition = take(profile_step_);
    transition.divergent = transition.divergent || diverged;
    return {posterior_.to_parameters(coordinates_), transition,
            profile_step_ ? profile_step_->sampler.step_size() : 0};
  }

 private:
  // A Hamiltonian step on some rows of the coordinates.
  struct Step {
    Index first_row;
    Index rows;
    HamiltonianMonteCarlo sampler;
  };

  Step make_step(Index first_row, Index rows, const Likelihood::Mixer& mixer,
                 Likelihood::Factors factors, const ChainSettings& settings) {
    const Objective target = [this, first_row, rows, mixer, factors](const Vector& point,
                                                                     Vector& gradient) {
      Matrix coordinates = coordinates_;
      coordinates.middleRows(first_row, rows) = MatrixView(point.data(), rows, model_.profiles);
      Matrix slopes;
      const double value = posterior_.evaluate(coordinates, mixer, factors, slopes);
      gradient = flatten(slopes.middleRows(first_row, rows));
      return value;
    };
    const Vector centre = flatten(coordinates_.middleRows(first_row, rows));
    const Leapfrog dynamics(target, curvature_root(target, centre));
    const Vector start = disperse(dynamics, centre, random_);
    coordinates_.middleRows(first_row, rows) = MatrixView(start.data(), rows, model_.profiles);
    return {first_row, rows, {dynamics, settings.warm_up * settings.thin, settings.acceptance}};
  }

  Transition take(std::optional<Step>& step) {
    if (!step) return {};
    Vector point = flatten(coordinates_.middleRows(step->first_row, step->rows));
    const Transition transition = step->sampler.advance(point, random_);
    coordinates_.middleRows(step->first_row, step->rows) =
        MatrixView(point.data(), step->rows, model_.profiles);
    return transition;
  }

  template <class Update>
  void for_each_block(Likelihood::Factors factors, const Update& update) {
    Likelihood& likelihood = posterior_.likelihood();
    likelihood.set(posterior_.to_parameters(coordinates_));
    Index first = 0;
    for (const Block& block : posterior_.panel().blocks) {
      update(likelihood.open(block, factors), &weights_[first], &counts_[first]);
      first += model_.profiles;
    }
  }

  void update_counts() {
    for_each_block(Likelihood::Factors::kUsed, [&](Workspace& work, Lanes* weights, Lanes* counts) {
      draw_indicators(work, weights, kCollapsedSweeps, random_, counts);
    });
  }

  void update_weights() {
    for_each_block(Likelihood::Factors::kUnused,
                   [&](Workspace& work, Lanes* weights, Lanes* counts) {
                     draw_weights(work, counts, random_, weights);
                   });
  }

  const Model& model_;
  Posterior& posterior_;
  RandomStream& random_;
  Matrix coordinates_;
  LaneArray weights_;
  LaneArray counts_;
  std::optional<Step> profile_step_;
  std::optional<Step> membership_step_;
};

}  // namespace

Chain run_gibbs(Posterior& posterior, const Matrix& mode, const ChainSettings& settings,
                RandomStream& random, TaskRunner& runner) {
  GibbsSampler sampler(posterior, mode, settings, random);
  return record_chain(posterior.panel().model, settings, runner, [&] { return sampler.iterate(); });
}

}  // namespace cogtraj::membership
