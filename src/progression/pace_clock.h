#pragma once

#include "core/aligned_array.h"
#include "progression/panel.h"

namespace cogtraj::progression {

// How far a pack of people's disease time has run since their first scored visit. A visit's
// covariates set the pace until the next, and any random pace multiplies all of it.
template <class P>
class PaceClock {
 public:
  COGTRAJ_INLINE PaceClock(const Parameters& parameters, const Columns& columns, Index most_visits)
      : parameters_(parameters),
        model_(parameters.model),
        column_(columns.pace),
        visits_(most_visits) {}

  COGTRAJ_INLINE void load(const Panel::Window<P>& window) {
    window_ = window;
    P run = 0.0, since = 0.0;
    for (Index v = 0; v < window.visits; ++v) {
      Visit& at = visits_[v];
      at.log_pace = 0.0;
      for (Index k = 0; k < model_.pace_terms; ++k)
        at.log_pace += parameters_[model_.pace + k] * window(v, column_ + k);
      at.pace = model_.pace_terms > 0 ? exp(clamp(at.log_pace, 30)) : P(1.0);
      run += visits_[previous(v)].pace * window(v, Columns::kStep);
      since += window(v, Columns::kStep);
      at.run = run - at.pace * window(v, Columns::kLead);
      at.since = since - window(v, Columns::kLead);
    }
    set(0.0);
  }

  // Takes the standardised random pace as y.
  COGTRAJ_INLINE void set(const P& value) {
    y = value;
    multiplier_ = model_.random_pace ? exp(clamp(parameters_[model_.pace_sd] * y, 30)) : P(1.0);
  }

  // What the pace adds to a visit's disease time, with the part of the shift that goes with it.
  COGTRAJ_INLINE P gain(Index v) const {
    return multiplier_ * visits_[v].run - visits_[v].since + shift();
  }
  COGTRAJ_INLINE P shift() const { return parameters_.of_pace(model_.pace_shift) * y; }
  COGTRAJ_INLINE P log_pace(Index v) const { return visits_[v].log_pace; }

  // The time at which disease time is `ahead` of the first visit's.
  COGTRAJ_INLINE P time_when(const P& ahead) const {
    const P run = visits_[0].run + ahead / multiplier_;
    P time = window_(0, Columns::kTime) + min(run - visits_[0].run, P(0.0)) / visits_[0].pace;
    for (Index v = 0; v < window_.visits; ++v) {
      const P past = max(run - visits_[v].run, P(0.0));
      time += (v + 1 < window_.visits ? min(past, visits_[v + 1].run - visits_[v].run) : past) /
              visits_[v].pace;
    }
    return time;
  }

  // From the derivatives in each visit's disease time, adds those in the parameters of the pace.
  COGTRAJ_INLINE void differentiate(const P* on_times, P* scores) const {
    P later = 0.0, on_multiplier = 0.0;
    for (Index v = window_.visits - 1; v >= 0; --v) {
      later += on_times[v];
      on_multiplier += on_times[v] * visits_[v].run;
      const P on_step =
          multiplier_ * later * visits_[previous(v)].pace * window_(v, Columns::kStep);
      const P on_lead = multiplier_ * on_times[v] * visits_[v].pace * window_(v, Columns::kLead);
      for (Index k = 0; k < model_.pace_terms; ++k) {
        scores[model_.pace + k] +=
            on_step * window_(previous(v), column_ + k) - on_lead * window_(v, column_ + k);
      }
    }
    if (!model_.random_pace) return;
    scores[model_.pace_sd] += on_multiplier * multiplier_ * y;
    scores[model_.pace_shift] += later * y;
  }

  P y = 0.0;

 private:
  // Disease time has `run` so far at the covariates' pace, in the time `since` the first score.
  struct Visit {
    P log_pace, pace, run, since;
  };

  static Index previous(Index v) { return v > 0 ? v - 1 : 0; }

  const Parameters& parameters_;
  const Model& model_;
  const Index column_;
  AlignedArray<Visit> visits_;
  Panel::Window<P> window_{};
  P multiplier_ = 1.0;
};

}  // namespace cogtraj::progression
