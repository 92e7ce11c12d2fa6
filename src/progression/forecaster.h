#pragma once

#include <algorithm>

#include "progression/forecast.h"
#include "progression/person_integral.h"

namespace cogtraj::progression {

// The posterior of each target quantity, as a mixture of normal parts: one for each subtype, pace
// and shift. Quantities run over a person's rows of the result within its columns.
template <class P>
class Forecaster {
 public:
  // `spread` says whether more than the posterior means is wanted.
  COGTRAJ_INLINE Forecaster(const Model& model, Target target, bool spread, Index most_visits)
      : model_(model), target_(target), spread_(spread), heights_(model.outcomes * most_visits) {}

  COGTRAJ_INLINE void compute(PersonIntegral<P>& integral, const Subtypes& subtypes,
                              const Panel::Window<P>& window, const LeastNodes& least) {
    count_ = count_columns(model_, target_) * (is_by_person(target_) ? 1 : window.visits);
    parts.clear();
    if (target_ != Target::kCurve) integral.run(window, least, *this);
    for (Index k = 0; target_ == Target::kCurve && k < subtypes.count(); ++k) {
      integral.posteriors[k].load(window);
      add(k, integral.posteriors[k], 0.0);
    }
    P share = 0.0;
    for (Part& part : parts) {
      if (part.first)
        share = target_ == Target::kCurve ? P(subtypes.prior.shares[part.subtype])
                                          : integral.share(part.subtype, part.log_weight);
      part.weight *= share;
    }
  }

  // Without intervals most quantities are linear in the shift and the curve's heights, so their
  // posterior means serve as a single part.
  COGTRAJ_INLINE void add(Index k, ShiftPosterior<P>& posterior, const P& log_weight) {
    const NormalQuadrature<P>& grid = posterior.grid;
    const bool of_scores = target_ > Target::kCurve || target_ == Target::kLevel;
    const bool varies = of_scores && posterior.latent.has_intervals;
    const bool constant =
        target_ == Target::kCurve || target_ == Target::kPace || target_ == Target::kSubtype;
    const bool averaged = constant || !(spread_ || varies || target_ == Target::kChange);
    for (Index node = 0; node < (averaged ? 1 : grid.count()); ++node) {
      const std::size_t first = parts.size() * count_;
      parts.push_back({averaged ? P(1.0) : grid.weight(node), log_weight, k, node == 0});
      means_.resize(std::max(means_.size(), first + count_));
      variances_.resize(means_.size());
      P x = averaged ? P(0.0) : grid.node(node);
      for (Index i = 0; averaged && !constant && i < grid.count(); ++i)
        x += grid.weight(i) * grid.node(i);
      if (target_ == Target::kCurve) posterior.curve_residuals(x);
      if (of_scores) averaged ? average_residuals(posterior, x) : posterior.residuals_at(x);
      of_scores ? condition_on(posterior, x, &means_[first])
                : read_timeline(posterior, k, x, &means_[first]);
      if (node > 0 && !varies) {
        std::copy_n(&variances_[first - count_], count_, &variances_[first]);
        continue;
      }
      std::fill_n(&variances_[first], count_, P(0.0));
      for (Index outcome = 0; of_scores && outcome < model_.outcomes; ++outcome) {
        find_variances(posterior, outcome, &variances_[first]);
      }
    }
  }

  COGTRAJ_INLINE Index count() const { return count_; }
  COGTRAJ_INLINE const P& mean(std::size_t part, Index quantity) const {
    return means_[part * count_ + quantity];
  }

  // The posterior mean of `function` of a quantity's mean and variance within a part.
  template <class Function>
  COGTRAJ_INLINE P average(Index quantity, const Function& function) const {
    P total = 0.0, least = 1e300, most = -1e300;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      // A far pace has no weight, and may have a mean that is too large to hold.
      const P matters = 1e-14 - parts[i].weight;
      if (!any_negative(matters)) continue;
      const P value = function(mean(i, quantity), variances_[i * count_ + quantity]);
      total += select(matters, parts[i].weight * value, P(0.0));
      least = select(matters, min(least, value), least);
      most = select(matters, max(most, value), most);
    }
    // Rounding must not take a mean score past its bound.
    return select(least - most - 1.0, min(max(total, least), most), total);
  }

  struct Part {
    P weight, log_weight;
    Index subtype;
    // Whether it is the first of its pace.
    bool first;
  };
  AlignedArray<Part> parts;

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

  // For the targets that the shift and the pace settle.
  COGTRAJ_INLINE void read_timeline(const ShiftPosterior<P>& posterior, Index k, const P& x,
                                    P* means) const {
    const Parameters& parameters = posterior.parameters;
    const Panel::Window<P>& window = posterior.window;
    const PaceClock<P>& clock = posterior.clock;
    const P shift = parameters[model_.shift] * x;
    const auto disease_time = [&](Index v) COGTRAJ_KERNEL {
      return window(v, Columns::kTime) + posterior.stage(v) + parameters.centre + clock.gain(v) +
             shift;
    };
    const P lead = posterior.stage(0) + clock.shift() + shift;
    if (target_ == Target::kStage || target_ == Target::kPace) {
      const P unmarked = target_ == Target::kStage ? lead + (parameters.centre - model_.mean_time)
                                                   : parameters.of_pace(model_.pace_sd) * clock.y;
      means[0] = unmarked;
      for (Index v = 0; v < window.visits; ++v) {
        means[0] += window(v, Columns::kMark) *
                    (target_ == Target::kStage ? disease_time(v) - unmarked : clock.log_pace(v));
      }
    }
    for (Index i = 0; i < count_; ++i) {
      if (target_ == Target::kSubtype) means[i] = i == k ? 1.0 : 0.0;
      if (target_ == Target::kTime) means[i] = disease_time(i);
      if (target_ == Target::kCurve) means[i] = posterior.cells[i].score - posterior.series[i];
      if (target_ != Target::kChange) continue;
      const auto& cell = posterior.cells[i * window.visits];
      means[i] = clock.time_when(-cell.position / cell.speed - shift) + model_.mean_time;
    }
  }

  COGTRAJ_INLINE void condition_on(ShiftPosterior<P>& posterior, const P& x, P* means) const {
    const Parameters& parameters = posterior.parameters;
    const Index visits = posterior.window.visits;
    P* const solved = posterior.series.data();
    posterior.covariance.solve(solved);
    for (Index outcome = 0; outcome < model_.outcomes; ++outcome) {
      P path =
          parameters[model_.at[outcome].loading] * x + posterior.covariance.level_mean(outcome);
      if (target_ == Target::kLevel) {
        means[outcome] =
            path + parameters.of_pace(model_.at[outcome].pace_loading) * posterior.clock.y;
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
    if (target_ == Target::kLevel) return;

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
  bool spread_;
  Index count_ = 0;
  AlignedArray<P> means_;
  AlignedArray<P> variances_;
  AlignedArray<P> heights_;
};

}  // namespace cogtraj::progression
