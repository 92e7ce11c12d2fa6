#pragma once

#include "progression/covariance.h"

namespace cogtraj::progression {

// The gradient in a parameter of V is (E[a' dV a] - trace(V^-1 dV)) / 2, where a = V^-1 residuals.
template <class P>
class VarianceScores {
 public:
  COGTRAJ_INLINE explicit VarianceScores(Index outcomes)
      : outcomes_(outcomes), sums_(outcomes), levels_(outcomes * outcomes) {}

  COGTRAJ_INLINE void reset(Index visits) {
    visits_ = visits;
    for (Sums& sums : sums_) sums = {0.0, 0.0};
    for (P& product : levels_) product = 0.0;
  }

  // Adds a value of one outcome's part of `a` to the expectations for its noise and Brownian
  // motion.
  COGTRAJ_INLINE void add_series(const ScoreCovariance<P>& covariance, const P* solved,
                                 Index outcome, const P& weight) {
    P later = 0.0, noise = 0.0, brownian = 0.0;
    for (Index i = (outcome + 1) * visits_ - 1; i >= outcome * visits_; --i) {
      later += solved[i];
      noise += solved[i] * solved[i];
      brownian += covariance.step(i).elapsed * later * later;
    }
    sums_[outcome].noise += weight * noise;
    sums_[outcome].brownian += weight * brownian;
  }

  // Adds to the expected product of two outcomes' sums of `a`, with `column` <= `row`.
  COGTRAJ_INLINE void add_levels(Index row, Index column, const P& product) {
    levels_[row * outcomes_ + column] += product;
  }

  // Adds `share` of the gradient to `scores`.
  COGTRAJ_INLINE void finish(const ScoreCovariance<P>& covariance, const Parameters& parameters,
                             const P& share, P* scores) {
    const Model& model = parameters.model;
    for (Index outcome = 0; outcome < outcomes_; ++outcome) {
      subtract_traces(covariance, outcome);
      scores[model.at[outcome].noise] +=
          share * parameters[model.at[outcome].noise] * sums_[outcome].noise;
      scores[model.at[outcome].brownian] +=
          share * parameters[model.at[outcome].brownian] * sums_[outcome].brownian;
    }
    for (Index row = 0; row < outcomes_; ++row) {
      for (Index column = 0; column <= row; ++column) {
        for (Index k = column; k < outcomes_; ++k) {
          const P& derivative =
              k < row ? levels_[row * outcomes_ + k] : levels_[k * outcomes_ + row];
          scores[model.at[row].factor[column]] +=
              share * parameters[model.at[k].factor[column]] * derivative;
        }
      }
    }
  }

 private:
  struct Sums {
    P noise, brownian;
  };

  COGTRAJ_INLINE void subtract_traces(const ScoreCovariance<P>& covariance, Index outcome) {
    const P level_variance = covariance.level_covariance(outcome, outcome);
    P later = 0.0;
    covariance.for_each_precision(outcome, [&](Index i, const P& precision) COGTRAJ_KERNEL {
      const auto& at = covariance.step(i);
      later += at.unit_solved;
      sums_[outcome].noise -= precision;
      sums_[outcome].brownian -= at.elapsed * (at.information - level_variance * later * later);
    });
    const P information = covariance.level_information(outcome);
    levels_[outcome * outcomes_ + outcome] -= information;
    for (Index k = 0; k <= outcome; ++k) {
      levels_[outcome * outcomes_ + k] +=
          information * covariance.level_covariance(outcome, k) * covariance.level_information(k);
    }
  }

  Index outcomes_;
  Index visits_ = 0;
  AlignedArray<Sums> sums_;
  // The lower triangle is used.
  AlignedArray<P> levels_;
};

}  // namespace cogtraj::progression
