#pragma once

#include "progression/forecast.h"
#include "progression/posterior.h"

namespace cogtraj::progression {

// The mean and variance of each target quantity, given the scores and each node's shift. Quantities
// run over a person's rows of the result within its columns.
template <class P>
class Forecaster {
 public:
  COGTRAJ_INLINE Forecaster(const Model& model, Target target, Index most_visits)
      : model_(model), target_(target), heights_(model.outcomes * most_visits) {}

  // With no `least_nodes` only the posterior means are wanted. Without intervals each quantity is
  // linear in the shift and the curve's heights, so their posterior means serve as a single node.
  COGTRAJ_INLINE void compute(ShiftPosterior<P>& posterior, Index least_nodes) {
    const Index visits = posterior.window.visits;
    const bool of_curve = target_ == Target::kCurve, intervals = posterior.latent.has_intervals;
    count_ = target_ == Target::kStage ? 1 : model_.outcomes * (is_by_person(target_) ? 1 : visits);
    if (!of_curve) posterior.integrate(least_nodes);
    const bool averaged = !of_curve && least_nodes == 0 && !intervals;
    nodes_ = of_curve || averaged ? 1 : posterior.grid.count();
    variance_stride_ = intervals ? count_ : 0;
    means_.resize(nodes_ * count_);
    variances_.assign(intervals ? nodes_ * count_ : count_, P(0.0));
    for (Index node = 0; node < nodes_; ++node) {
      P x = nodes_ == 1 ? P(0.0) : posterior.grid.node(node);
      for (Index i = 0; averaged && i < posterior.grid.count(); ++i) {
        x += posterior.grid.weight(i) * posterior.grid.node(i);
      }
      if (of_curve) {
        posterior.curve_residuals(x);
      } else if (target_ != Target::kStage) {
        averaged ? average_residuals(posterior, x) : posterior.residuals_at(x);
      }
      condition_on(posterior, x, &means_[node * count_]);
      for (Index k = 0; (intervals || node == 0) && k < model_.outcomes; ++k) {
        find_variances(posterior, k, &variances_[node * variance_stride_]);
      }
    }
  }

  COGTRAJ_INLINE Index count() const { return count_; }
  // One per node, count() apart.
  COGTRAJ_INLINE const P* means(Index quantity) const { return &means_[quantity]; }

  // The posterior mean of `function` of a quantity's mean and variance given the shift.
  template <class Function>
  COGTRAJ_INLINE P average(const NormalQuadrature<P>& grid, Index quantity,
                           const Function& function) const {
    P total = 0.0;
    for (Index node = 0; node < nodes_; ++node) {
      const P weight = nodes_ == 1 ? P(1.0) : grid.weight(node);
      total += weight * function(means_[node * count_ + quantity],
                                 variances_[node * variance_stride_ + quantity]);
    }
    return total;
  }

 private:
  // As residuals_at(), but averaged over the posterior, whose mean is `mean_x`.
  COGTRAJ_INLINE void average_residuals(ShiftPosterior<P>& posterior, const P& mean_x) {
    const NormalQuadrature<P>& grid = posterior.grid;
    const Index visits = posterior.window.visits;
    const Index cells = model_.outcomes * visits;
    for (Index i = 0; i < cells; ++i) heights_[i] = 0.0;
    for (Index node = 0; !posterior.separable && node < grid.count(); ++node) {
      posterior.residuals_at(grid.node(node));
      for (Index i = 0; i < cells; ++i)
        heights_[i] += grid.weight(node) * posterior.cells[i].height;
    }
    for (Index outcome = 0; outcome < model_.outcomes; ++outcome) {
      P growth = 0.0;
      for (Index node = 0; posterior.separable && node < grid.count(); ++node) {
        growth += grid.weight(node) * posterior.splits[outcome].growth(grid.node(node));
      }
      const P level = posterior.parameters[model_.at[outcome].loading] * mean_x;
      for (Index i = outcome * visits; i < (outcome + 1) * visits; ++i) {
        auto& cell = posterior.cells[i];
        cell.height = posterior.separable ? growth * cell.height : heights_[i];
        posterior.series[i] = cell.score - cell.level - level - cell.height;
      }
    }
  }

  COGTRAJ_INLINE void condition_on(ShiftPosterior<P>& posterior, const P& x, P* means) const {
    const Parameters& parameters = posterior.parameters;
    const Index visits = posterior.window.visits;
    P* const solved = posterior.series.data();
    if (target_ == Target::kStage) {
      means[0] = posterior.stage(0) + (parameters.centre - model_.mean_time) +
                 parameters[model_.shift] * x;
      return;
    }
    if (target_ == Target::kCurve) {
      for (Index i = 0; i < count_; ++i) means[i] = posterior.cells[i].score - solved[i];
      return;
    }
    posterior.covariance.solve(solved);
    for (Index outcome = 0; outcome < model_.outcomes; ++outcome) {
      P path =
          parameters[model_.at[outcome].loading] * x + posterior.covariance.level_mean(outcome);
      if (target_ == Target::kLevel) {
        means[outcome] = path;
        continue;
      }
      P later = posterior.covariance.solved_total(outcome);
      for (Index i = outcome * visits; i < (outcome + 1) * visits; ++i) {
        path +=
            parameters.brownian_variance(outcome) * posterior.covariance.step(i).elapsed * later;
        later -= solved[i];
        means[i] = posterior.cells[i].level + posterior.cells[i].height + path;
      }
    }
  }

  COGTRAJ_INLINE void find_variances(const ShiftPosterior<P>& posterior, Index outcome,
                                     P* variances) const {
    const ScoreCovariance<P>& covariance = posterior.covariance;
    const P level_variance = covariance.level_covariance(outcome, outcome);
    if (target_ == Target::kLevel) variances[outcome] = level_variance;
    if (is_by_person(target_) || target_ == Target::kCurve) return;

    const Index visits = posterior.window.visits;
    const double brownian = posterior.parameters.brownian_variance(outcome);
    const double noise =
        target_ == Target::kScore ? posterior.parameters.noise_variance(outcome) : 0;
    // The share of an error in the level that the Brownian motion's estimate does not make up for.
    P exposure = 1.0;
    P later = covariance.level_information(outcome);
    for (Index visit = 0; visit < visits; ++visit) {
      const auto& at = covariance.step(outcome * visits + visit);
      exposure -= brownian * at.elapsed * later;
      later -= at.unit_solved;
      variances[outcome * visits + visit] = abs(at.variance * (1.0 - at.variance * at.information) +
                                                exposure * exposure * level_variance) +
                                            brownian * posterior.window(visit, Columns::kLead) +
                                            noise;
    }
  }

  const Model& model_;
  Target target_;
  Index count_ = 0;
  Index nodes_ = 0;
  Index variance_stride_ = 0;
  AlignedArray<P> means_;
  AlignedArray<P> variances_;
  AlignedArray<P> heights_;
};

}  // namespace cogtraj::progression
