#pragma once

#include <algorithm>

#include "progression/posterior.h"
#include "progression/variance_scores.h"

namespace cogtraj::progression {

// Each person's gradient of the log-likelihood given their subtype and pace: the posterior mean of
// the gradient given their shift too.
template <class P>
class PersonScores {
 public:
  COGTRAJ_INLINE PersonScores(const Model& model, const Columns& columns, Index most_visits)
      : model_(model),
        columns_(columns),
        scores_(model.size),
        derivatives_(model.outcomes * most_visits),
        on_times_(most_visits),
        moments_(model.outcomes),
        variances_(model.outcomes) {}

  COGTRAJ_INLINE const AlignedArray<P>& compute(ShiftPosterior<P>& posterior) {
    for (P& score : scores_) score = 0.0;
    variances_.reset(posterior.window.visits);
    if (posterior.separable && model_.outcomes == 1) {
      average_lone(posterior);
    } else {
      average_nodes(posterior);
    }
    for (Index k = 0; posterior.separable && k < model_.outcomes; ++k)
      differentiate_moments(posterior, k);
    std::fill_n(on_times_.begin(), posterior.window.visits, P(0.0));
    for (Index outcome = 0; outcome < model_.outcomes; ++outcome) chain(posterior, outcome);
    if (model_.has_pace()) posterior.clock.differentiate(on_times_.data(), scores_.data());
    if (!posterior.latent.has_intervals) {
      variances_.finish(posterior.covariance, posterior.parameters, 1.0, scores_.data());
    }
    if (!posterior.latent.sites.empty())
      out_of_line<P>([&]() COGTRAJ_KERNEL { chain_links(posterior); });
    if (posterior.events.present()) {
      out_of_line<P>([&]() COGTRAJ_KERNEL {
        posterior.events.differentiate(posterior.grid, posterior.window, columns_.stage,
                                       scores_.data());
      });
    }
    return scores_;
  }

 private:
  // Posterior means of the derivative in one cell's level, in its position, that times x, and
  // in an interval's upper limit.
  struct Derivatives {
    P level, position, shift, upper;
  };

  COGTRAJ_INLINE void average_nodes(ShiftPosterior<P>& posterior) {
    const ScoreCovariance<P>& covariance = posterior.covariance;
    for (Index i = 0; i < model_.outcomes * posterior.window.visits; ++i)
      derivatives_[i] = Derivatives{};
    for (Moments<P>& moments : moments_) moments = Moments<P>{};
    posterior.start_sweep(posterior.grid.sweep());
    for (Index node = 0; node < posterior.grid.count(); ++node) {
      const P weight = posterior.grid.weight(node);
      const P x = posterior.grid.node(node);
      if (posterior.separable) posterior.sweep_growths(x);
      if (!any_negative(1e-11 - weight)) continue;
      // With intervals each node has its own covariance, and so its own gradient in that.
      const bool own_covariance = posterior.latent.has_intervals;
      const P within = own_covariance ? P(1.0) : weight;
      if (own_covariance) variances_.reset(posterior.window.visits);
      if (posterior.separable) {
        add_moments(posterior, x, weight);
      } else {
        add_derivatives(posterior, x, weight, within);
      }
      for (Index row = 0; row < model_.outcomes; ++row) {
        const P weighted = within * covariance.solved_total(row);
        scores_[model_.at[row].loading] += weight * covariance.solved_total(row) * x;
        for (Index k = 0; k <= row; ++k)
          variances_.add_levels(row, k, weighted * covariance.solved_total(k));
      }
      if (own_covariance) finish_node(posterior, weight);
    }
  }

  COGTRAJ_INLINE void finish_node(const ShiftPosterior<P>& posterior, const P& weight) {
    variances_.finish(posterior.covariance, posterior.parameters, weight, scores_.data());
    for (Index i = 0; i < model_.outcomes * posterior.window.visits; ++i) {
      const auto& site = posterior.latent.sites[i];
      if (site.has_intervals) derivatives_[i].upper += weight * site.on_upper;
    }
  }

  // Moving both limits of a score is the same as moving its level the other way.
  COGTRAJ_INLINE void chain_links(const ShiftPosterior<P>& posterior) {
    const Index visits = posterior.window.visits;
    for (Index i = 0; i < model_.outcomes * visits; ++i) {
      const auto& site = posterior.latent.sites[i];
      const Derivatives& found = derivatives_[i];
      P* const scores = scores_.data() + model_.at[i / visits].link;
      posterior.latent.limits[i / visits].chain(
          site.codes, -(found.level + found.upper), found.upper + site.point,
          [&](Index j, const P& score) COGTRAJ_KERNEL { scores[j] += score; });
    }
  }

  // As average_nodes() for one separable outcome, in registers.
  COGTRAJ_INLINE void average_lone(const ShiftPosterior<P>& posterior) {
    const Split<P> own = posterior.splits[0];
    const P variance = posterior.covariance.level_covariance(0, 0);
    Moments<P> moments;
    SweptGrowth<P> swept(own, posterior.grid.sweep());
    P on_loading = 0.0, on_level = 0.0;
    for (Index node = 0; node < posterior.grid.count(); ++node) {
      const P weight = posterior.grid.weight(node);
      const P x = posterior.grid.node(node);
      const P growth = swept.at(x);
      const P evidence = own.evidence(x, growth);
      const P total = evidence * (1.0 - own.information * variance);
      moments.add(weight, x, own.loading * x + variance * evidence, growth);
      on_loading += weight * total * x;
      on_level += weight * total * total;
    }
    moments_[0] = moments;
    scores_[model_.at[0].loading] = on_loading;
    variances_.add_levels(0, 0, on_level);
  }

  COGTRAJ_INLINE void add_derivatives(ShiftPosterior<P>& posterior, const P& x, const P& weight,
                                      const P& within) {
    const Index visits = posterior.window.visits;
    const P shift = posterior.parameters[model_.shift] * x;
    P* const solved = posterior.series.data();
    posterior.residuals_at(x);
    posterior.covariance.solve(solved);
    for (Index outcome = 0; outcome < model_.outcomes; ++outcome) {
      variances_.add_series(posterior.covariance, solved, outcome, within);
      posterior.curves[outcome].visit([&](const auto curve) COGTRAJ_KERNEL {
        for (Index i = outcome * visits; i < (outcome + 1) * visits; ++i) {
          const auto& cell = posterior.cells[i];
          const P on_level = weight * solved[i];
          const P along = curve.differentiate(cell.position + cell.speed * shift, cell.height,
                                              on_level, scores_.data());
          derivatives_[i].level += on_level;
          derivatives_[i].position += along;
          derivatives_[i].shift += along * x;
        }
      });
    }
  }

  COGTRAJ_INLINE void add_moments(ShiftPosterior<P>& posterior, const P& x, const P& weight) {
    posterior.separable_misfit(x);
    for (Index k = 0; k < model_.outcomes; ++k) {
      const P level = posterior.splits[k].loading * x + posterior.covariance.level_mean(k);
      moments_[k].add(weight, x, level, posterior.growths[k]);
    }
  }

  COGTRAJ_INLINE void differentiate_moments(ShiftPosterior<P>& posterior, Index outcome) {
    const Index first = outcome * posterior.window.visits;
    const Index end = first + posterior.window.visits;
    const Moments<P>& mean = moments_[outcome];
    // V^-1 residuals is mix(i, 1, u, g).
    const auto mix = [&](Index i, const P& one, const P& u, const P& g) COGTRAJ_KERNEL {
      return one * posterior.solved_gaps[i] - u * posterior.covariance.step(i).unit_solved -
             g * posterior.solved_heights[i];
    };
    for (Index i = first; i < end; ++i) {
      const P height = posterior.cells[i].height;
      derivatives_[i] = {mix(i, 1.0, mean.u, mean.g), height * mix(i, mean.g, mean.ug, mean.gg),
                         height * mix(i, mean.xg, mean.xug, mean.xgg), 0.0};
    }

    // Its second moment is a sum over three uncorrelated directions.
    const auto add = [&](const P& one, const P& u, const P& g, const P& weight) COGTRAJ_KERNEL {
      for (Index i = first; i < end; ++i) posterior.series[i] = mix(i, one, u, g);
      variances_.add_series(posterior.covariance, posterior.series.data(), outcome, weight);
    };
    const P variance = max(mean.uu - mean.u * mean.u, 1e-14 * (1.0 + mean.uu));
    const P slope = (mean.ug - mean.u * mean.g) / variance;
    add(1.0, mean.u, mean.g, 1.0);
    add(0.0, 1.0, slope, variance);
    add(0.0, 0.0, 1.0, mean.gg - mean.g * mean.g - slope * slope * variance);
  }

  // From the cells' derivatives to the parameters of the mean.
  COGTRAJ_INLINE void chain(const ShiftPosterior<P>& posterior, Index outcome) {
    const Parameters& parameters = posterior.parameters;
    const Index visits = posterior.window.visits;
    const double mean_speed = parameters.speed.data()[outcome];
    const auto add_terms = [&](Index visit, Index column, Index first, Index count,
                               const P& derivative) COGTRAJ_KERNEL {
      for (Index k = 0; k < count; ++k) {
        scores_[first + k] += derivative * posterior.window(visit, column + k);
      }
    };
    P on_location = 0.0, on_centre = 0.0;
    for (Index visit = 0; visit < visits; ++visit) {
      const auto& cell = posterior.cells[outcome * visits + visit];
      const Derivatives& derivative = derivatives_[outcome * visits + visit];
      const P on_shift = derivative.shift * cell.speed;
      const P scaled_time = cell.position + (parameters.past_origin * mean_speed -
                                             parameters[model_.at[outcome].location]);
      const P on_rate = -(derivative.position * scaled_time + parameters[model_.shift] * on_shift);
      add_terms(visit, columns_.stage, model_.stage, model_.stage_terms,
                derivative.position * cell.speed);
      add_terms(visit, columns_.rate, model_.at[outcome].rate, model_.rate_terms, on_rate);
      add_terms(visit, columns_.level, model_.at[outcome].level, model_.level_terms,
                derivative.level);
      scores_[model_.shift] += on_shift;
      on_times_[visit] += derivative.position * cell.speed;
      if (model_.random_pace)
        scores_[model_.at[outcome].pace_loading] += derivative.level * posterior.clock.y;
      on_location += derivative.position;
      on_centre += derivative.position * (cell.speed - mean_speed);
    }
    scores_[model_.at[outcome].location] = on_location;
    scores_[model_.at[outcome].rate] += parameters.past_origin * mean_speed * on_location;
    for (Index k = 0; model_.rate_origin && k < model_.stage_terms; ++k) {
      scores_[model_.stage + k] += model_.mean_stage.data()[k] * on_centre;
    }
  }

  const Model& model_;
  const Columns& columns_;
  AlignedArray<P> scores_;
  AlignedArray<Derivatives> derivatives_;
  // The derivative in each visit's disease time.
  AlignedArray<P> on_times_;
  AlignedArray<Moments<P>> moments_;
  VarianceScores<P> variances_;
};

}  // namespace cogtraj::progression
