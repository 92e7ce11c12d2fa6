#pragma once

#include "core/aligned_array.h"
#include "progression/model.h"
#include "progression/panel.h"

namespace cogtraj::progression {

// The covariance V of a person's scores given their shift, in time linear in their visits.
//
// A Kalman filter handles each outcome's Brownian motion and noise, whose covariance is A. The
// levels, which tie the outcomes together, are then a low-rank update. A series holds the first
// outcome's visits, then the second's, and so on; its values at unscored visits are ignored.
template <class P>
class ScoreCovariance {
 public:
  struct Step {
    P elapsed;
    // The Brownian motion's variance given the earlier scores.
    P variance;
    // Of the one-step prediction error; zero if the visit is not scored.
    P precision;
    P gain;
    // The prediction error, and A^-1 applied to it, when the series is all ones.
    P unit_error;
    P unit_solved;
    // The information that this and later scores hold on the Brownian motion here, under A.
    P information;
  };

  COGTRAJ_INLINE ScoreCovariance(Index outcomes, Index most_visits)
      : outcomes_(outcomes),
        steps_(outcomes * most_visits),
        level_covariance_(outcomes * outcomes),
        levels_(outcomes) {}

  // `extra` has a variance to add to each score's noise.
  COGTRAJ_INLINE void factorise(const Panel::Window<P>& window, const Parameters& parameters,
                                const P* extra = nullptr) {
    visits_ = window.visits;
    log_determinant_ = 0.0;
    for (Index i = 0; i < outcomes_ * outcomes_; ++i) {
      level_covariance_[i] = parameters.level_covariance.data()[i];
    }
    for (Index outcome = 0; outcome < outcomes_; ++outcome) {
      filter(window, parameters, outcome, extra);
      condition_levels(outcome);
    }
  }

  // For one outcome's part of a series r: r' A^-1 r, and ones' A^-1 r.
  struct Products {
    P square, evidence;
  };

  // Replaces one outcome's part of a series by its prediction errors under A.
  COGTRAJ_INLINE Products whiten_outcome(P* series, Index outcome) const {
    P state = 0.0, square = 0.0, evidence = 0.0;
    for (Index i = outcome * visits_; i < (outcome + 1) * visits_; ++i) {
      const P error = series[i] - state;
      const P weighted = steps_[i].precision * error;
      state += steps_[i].gain * error;
      square += weighted * error;
      evidence += weighted * steps_[i].unit_error;
      series[i] = error;
    }
    return {square, evidence};
  }

  // Turns one outcome's prediction errors into A^-1 (series - level).
  COGTRAJ_INLINE void solve_outcome(P* errors, Index outcome, const P& level) const {
    P later = 0.0;
    for (Index i = (outcome + 1) * visits_ - 1; i >= outcome * visits_; --i) {
      const Step& at = steps_[i];
      errors[i] = at.precision * (errors[i] - level * at.unit_error) - at.gain * later;
      later += errors[i];
    }
  }

  // Finds the levels' means from each outcome's `products(outcome)`, and returns series' V^-1
  // series.
  template <class Source>
  COGTRAJ_INLINE P pool(const Source& products) {
    P total = 0.0;
    for (Index outcome = 0; outcome < outcomes_; ++outcome) {
      const Products own = products(outcome);
      total += own.square;
      levels_[outcome].evidence = own.evidence;
    }
    for (Index row = 0; row < outcomes_; ++row) {
      P mean = 0.0;
      for (Index k = 0; k < outcomes_; ++k) mean += level_covariance(row, k) * levels_[k].evidence;
      levels_[row].mean = mean;
      total -= mean * levels_[row].evidence;
    }
    return total;
  }

  COGTRAJ_INLINE P whiten(P* series) {
    return pool([&](Index outcome) COGTRAJ_KERNEL { return whiten_outcome(series, outcome); });
  }

  // Replaces a series by V^-1 series, and returns series' V^-1 series.
  COGTRAJ_INLINE P solve(P* series) {
    const P square = whiten(series);
    for (Index k = 0; k < outcomes_; ++k) solve_outcome(series, k, level_mean(k));
    return square;
  }

  // Calls `use(i, entry)` along one outcome's part of the diagonal of V^-1, from the last visit.
  template <class Use>
  COGTRAJ_INLINE void for_each_precision(Index outcome, const Use& use) const {
    P later = 0.0;
    for (Index i = (outcome + 1) * visits_ - 1; i >= outcome * visits_; --i) {
      const Step& at = steps_[i];
      use(i, at.precision + at.gain * at.gain * later -
                 level_covariance(outcome, outcome) * at.unit_solved * at.unit_solved);
      later = at.information;
    }
  }

  // The sum of one outcome's part of V^-1 series, for the last series that was pooled.
  COGTRAJ_INLINE P solved_total(Index k) const {
    return levels_[k].evidence - levels_[k].information * levels_[k].mean;
  }

  // Includes log(2 pi) for each score.
  COGTRAJ_INLINE P log_determinant() const { return log_determinant_; }
  COGTRAJ_INLINE const Step& step(Index i) const { return steps_[i]; }
  // ones' A^-1 ones.
  COGTRAJ_INLINE const P& level_information(Index k) const { return levels_[k].information; }
  // The levels' mean given the last series that was pooled, and their covariance given any.
  COGTRAJ_INLINE const P& level_mean(Index k) const { return levels_[k].mean; }
  COGTRAJ_INLINE const P& level_covariance(Index row, Index column) const {
    return level_covariance_[row * outcomes_ + column];
  }

 private:
  struct Level {
    P information, evidence, mean, column;
  };

  COGTRAJ_INLINE void filter(const Panel::Window<P>& window, const Parameters& parameters,
                             Index outcome, const P* extra) {
    const double brownian = parameters.brownian_variance(outcome);
    const double usual_noise = parameters.noise_variance(outcome);
    Step* const steps = &steps_[outcome * visits_];
    P variance = 0.0, unit_error = 1.0;
    for (Index visit = 0; visit < visits_; ++visit) {
      const P scored = window(visit, Columns::kScored + outcome);
      const P noise =
          extra == nullptr ? P(usual_noise) : usual_noise + extra[outcome * visits_ + visit];
      Step& at = steps[visit];
      at.elapsed = window(visit, Columns::kStep);
      at.variance = variance + brownian * at.elapsed;
      at.precision = scored / (at.variance + noise);
      at.gain = at.variance * at.precision;
      at.unit_error = unit_error;
      log_determinant_ += scored * log(kTwoPi * (at.variance + noise));
      variance = at.variance * (1.0 - at.gain);
      unit_error *= 1.0 - at.gain;
    }
    P later = 0.0, information = 0.0;
    for (Index visit = visits_ - 1; visit >= 0; --visit) {
      Step& at = steps[visit];
      at.unit_solved = at.precision * at.unit_error - at.gain * later;
      later += at.unit_solved;
      information = at.precision + (1.0 - at.gain) * (1.0 - at.gain) * information;
      at.information = information;
    }
    levels_[outcome].information = later;
  }

  COGTRAJ_INLINE void condition_levels(Index outcome) {
    const P inflation = 1.0 + level_information(outcome) * level_covariance(outcome, outcome);
    const P share = level_information(outcome) / inflation;
    log_determinant_ += log(inflation);
    for (Index k = 0; k < outcomes_; ++k) levels_[k].column = level_covariance(k, outcome);
    for (Index row = 0; row < outcomes_; ++row) {
      for (Index k = 0; k < outcomes_; ++k) {
        // The outcome's own row and column only shrink, and division keeps their precision.
        P& cell = level_covariance_[row * outcomes_ + k];
        cell = row == outcome || k == outcome
                   ? cell / inflation
                   : cell - share * levels_[row].column * levels_[k].column;
      }
    }
  }

  Index outcomes_;
  Index visits_ = 0;
  P log_determinant_ = 0.0;
  AlignedArray<Step> steps_;
  AlignedArray<P> level_covariance_;
  AlignedArray<Level> levels_;
};

}  // namespace cogtraj::progression
