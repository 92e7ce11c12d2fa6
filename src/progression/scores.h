#pragma once

#include <algorithm>

#include "progression/posterior.h"
#include "progression/variance_scores.h"

namespace cogtraj::progression {

// Each person's gradient of the log-likelihood: the posterior mean of the gradient given their
// shift.
template <class P>
class PersonScores {
 public:
  COGTRAJ_INLINE PersonScores(const Model& model, const Columns& columns, Index most_visits)
      : model_(model),
        columns_(columns),
        scores_(model.size()),
        pulls_(model.outcomes * most_visits),
        variances_(model.outcomes) {}

  COGTRAJ_INLINE const AlignedArray<P>& compute(ShiftPosterior<P>& posterior) {
    for (P& score : scores_) score = 0.0;
    variances_.reset(posterior.window.visits);
    if (posterior.separable) {
      average_moments(posterior);
    } else {
      average_nodes(posterior);
    }
    for (Index outcome = 0; outcome < model_.outcomes; ++outcome) chain(posterior, outcome);
    variances_.finish(posterior.covariance, posterior.parameters, scores_.data());
    return scores_;
  }

 private:
  // Posterior means of the derivative in one cell's level, in its position, and that times x.
  struct Pull {
    P level, position, shift;
  };

  COGTRAJ_INLINE void average_nodes(ShiftPosterior<P>& posterior) {
    const Parameters& parameters = posterior.parameters;
    const Index visits = posterior.window.visits;
    P* const solved = posterior.series.data();
    for (Index i = 0; i < model_.outcomes * visits; ++i) pulls_[i] = {0.0, 0.0, 0.0};
    for (Index node = 0; node < posterior.grid.count(); ++node) {
      const P weight = posterior.grid.weight(node);
      if (sum(weight) < 1e-10) continue;
      const P x = posterior.grid.node(node);
      const P shift = parameters[model_.shift()] * x;
      posterior.residuals_at(x);
      posterior.covariance.whiten(solved);
      posterior.covariance.finish_solving(solved);
      variances_.add(posterior.covariance, solved, weight);
      for (Index outcome = 0; outcome < model_.outcomes; ++outcome) {
        const Curve curve(parameters, outcome);
        P* const shape_scores = &scores_[model_.shape(outcome)];
        for (Index i = outcome * visits; i < (outcome + 1) * visits; ++i) {
          const auto& cell = posterior.cells[i];
          const P pull = weight * solved[i];
          const P along = curve.differentiate(cell.position + cell.speed * shift, cell.height, pull,
                                              shape_scores);
          pulls_[i].level += pull;
          pulls_[i].position += along;
          pulls_[i].shift += along * x;
        }
        scores_[model_.loading(outcome)] += weight * x * variances_.last_total(outcome);
      }
    }
  }

  // In the separable case a few moments of x and g = growth(x) stand in for the nodes.
  COGTRAJ_INLINE void average_moments(ShiftPosterior<P>& posterior) {
    P x = 0.0, g = 0.0, xx = 0.0, xg = 0.0, gg = 0.0, xxg = 0.0, xgg = 0.0;
    for (Index node = 0; node < posterior.grid.count(); ++node) {
      const P weight = posterior.grid.weight(node);
      const P at = posterior.grid.node(node);
      const P growth = posterior.growth(at);
      const P weighted_x = weight * at;
      const P weighted_xg = weighted_x * growth;
      x += weighted_x;
      g += weight * growth;
      xx += weighted_x * at;
      xg += weighted_xg;
      gg += weight * growth * growth;
      xxg += weighted_xg * at;
      xgg += weighted_xg * growth;
    }
    const Index visits = posterior.window.visits;
    const P* const basis = posterior.basis.data();
    const auto mix = [&](Index i, const P& one, const P& of_x, const P& of_g) COGTRAJ_KERNEL {
      return one * basis[i] + of_x * basis[visits + i] + of_g * basis[2 * visits + i];
    };
    for (Index i = 0; i < visits; ++i) {
      const P height = posterior.cells[i].height;
      pulls_[i] = {mix(i, 1.0, x, g), height * mix(i, g, xg, gg), height * mix(i, xg, xxg, xgg)};
      scores_[model_.loading(0)] += mix(i, x, xx, xg);
    }

    // The second moment of the solved residuals is a sum over three uncorrelated directions.
    const auto add = [&](const P& one, const P& of_x, const P& of_g, const P& weight)
                         COGTRAJ_KERNEL {
                           for (Index i = 0; i < visits; ++i)
                             posterior.series[i] = mix(i, one, of_x, of_g);
                           variances_.add(posterior.covariance, posterior.series.data(), weight);
                         };
    const P spread = max(xx - x * x, P(1e-14));
    const P slope = (xg - x * g) / spread;
    add(1.0, x, g, 1.0);
    add(0.0, 1.0, slope, spread);
    add(0.0, 0.0, 1.0, gg - g * g - slope * slope * spread);
  }

  // From the cells' pulls to the parameters of the mean.
  COGTRAJ_INLINE void chain(const ShiftPosterior<P>& posterior, Index outcome) {
    const Parameters& parameters = posterior.parameters;
    const Index visits = posterior.window.visits;
    const double mean_speed = parameters.speed.data()[outcome];
    const auto spread = [&](Index visit, Index column, Index first, Index count, const P& pull)
                            COGTRAJ_KERNEL {
                              for (Index k = 0; k < count; ++k) {
                                scores_[first + k] += pull * posterior.window(visit, column + k);
                              }
                            };
    P on_location = 0.0, on_centre = 0.0;
    for (Index visit = 0; visit < visits; ++visit) {
      const auto& cell = posterior.cells[outcome * visits + visit];
      const Pull& pull = pulls_[outcome * visits + visit];
      const P on_shift = pull.shift * cell.speed;
      const P scaled_time =
          cell.position + (parameters.centre * mean_speed - parameters[model_.location(outcome)]);
      const P on_rate = -(pull.position * scaled_time + parameters[model_.shift()] * on_shift);
      spread(visit, columns_.stage, 0, model_.stage_terms, pull.position * cell.speed);
      spread(visit, columns_.rate, model_.rate(outcome), model_.rate_terms, on_rate);
      spread(visit, columns_.level, model_.level(outcome), model_.level_terms, pull.level);
      scores_[model_.shift()] += on_shift;
      on_location += pull.position;
      on_centre += pull.position * (cell.speed - mean_speed);
    }
    scores_[model_.location(outcome)] = on_location;
    scores_[model_.rate(outcome)] += parameters.centre * mean_speed * on_location;
    for (Index k = 0; k < model_.stage_terms; ++k) {
      scores_[k] += model_.mean_stage.data()[k] * on_centre;
    }
  }

  const Model& model_;
  const Columns& columns_;
  AlignedArray<P> scores_;
  AlignedArray<Pull> pulls_;
  VarianceScores<P> variances_;
};

}  // namespace cogtraj::progression
