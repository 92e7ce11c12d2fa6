#pragma once

#include <algorithm>
#include <vector>

#include "core/quadrature.h"
#include "core/task_runner.h"
#include "progression/covariance.h"
#include "progression/curves.h"
#include "progression/latent_scores.h"
#include "progression/pace_clock.h"
#include "progression/shift_events.h"
#include "progression/split.h"

namespace cogtraj::progression {

constexpr double kLogTwoPi = 1.8378770664093453;

// Whether the curves are exponential, with rates that are constant within each person. A curve at
// any shift is then a multiple of the curve at none, so a node's cost does not grow with the
// visits.
inline bool is_separable(const Panel& panel, const Parameters& parameters) {
  const Model& model = parameters.model;
  for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
    // The shortcut's gradient divides rounding errors by the square of this variance.
    if (parameters.noise_variance(outcome) < 1e-4) return false;
    for (Index k = 1; k < model.rate_terms; ++k) {
      if (panel.rate_changes()[k] * parameters[model.at[outcome].rate + k] != 0) return false;
    }
  }
  return model.curve == ExponentialCurve::kName;
}

// The posterior of the standardised shift x, given the subtype and any random pace, for one pack of
// people at a time.
template <class P>
class ShiftPosterior {
 public:
  // One outcome at one visit. Its curve is read at `position + speed * shift * x`.
  struct Cell {
    P score, level, position, speed;
    // Those two at a pace of one.
    P usual_level, usual_position;
    // The curve's height at the x last given to residuals_at(), or else at zero.
    P height;
  };

  COGTRAJ_INLINE ShiftPosterior(const Parameters& point, const Panel& panel,
                                const std::vector<family::Limits>& limits, Index most_visits,
                                const TaskRunner& runner)
      : parameters(point),
        model(point.model),
        covariance(model.outcomes, most_visits),
        grid(agreement(point)),
        cells(model.outcomes * most_visits),
        series(model.outcomes * most_visits),
        solved_gaps(model.outcomes * most_visits),
        solved_heights(model.outcomes * most_visits),
        splits(model.outcomes),
        growths(model.outcomes),
        latent(limits, model.outcomes * most_visits),
        events(point, panel, agreement(point)),
        clock(point, panel.columns(), most_visits),
        swept_(model.outcomes),
        can_separate_(is_separable(panel, point)),
        columns_(panel.columns()),
        runner_(runner) {
    for (Index outcome = 0; outcome < model.outcomes; ++outcome)
      curves.emplace_back(point, outcome);
  }

  COGTRAJ_INLINE void load(const Panel::Window<P>& people) {
    window = people;
    for (Index visit = 0; visit < window.visits; ++visit) {
      const P time = window(visit, Columns::kTime) + stage(visit);
      for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
        const double mean_speed = parameters.speed.data()[outcome];
        const P slowing =
            combine(visit, columns_.rate + 1, model.at[outcome].rate + 1, model.rate_terms - 1);
        Cell& cell = cells[outcome * window.visits + visit];
        cell.score = window(visit, columns_.scores + outcome);
        cell.level = combine(visit, columns_.level, model.at[outcome].level, model.level_terms);
        cell.speed = model.rate_terms > 1 ? mean_speed * exp(-slowing) : P(mean_speed);
        cell.position = time * cell.speed + parameters.past_origin * (cell.speed - mean_speed) +
                        parameters[model.at[outcome].location];
        cell.usual_level = cell.level, cell.usual_position = cell.position;
      }
    }
    covariance.factorise(window, parameters);
    if (events.present()) events.load(window.first_person, stage(0));
    if (!latent.sites.empty()) {
      out_of_line<P>([&]() COGTRAJ_KERNEL { latent.load(window, columns_, parameters); });
      for (Index i = 0; i < model.outcomes * window.visits; ++i)
        cells[i].score = latent.sites[i].score;
    }
    separable = can_separate_ && !latent.has_intervals;
    clock.load(window);
    if (model.pace_terms > 0) set_pace(0.0);
  }

  // Takes the standardised random pace as y.
  COGTRAJ_INLINE void set_pace(const P& y) {
    clock.set(y);
    latent.outer_misfit = y * y;
    events.pace = y;
    for (Index visit = 0; visit < window.visits; ++visit) {
      const P gain = clock.gain(visit);
      for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
        Cell& cell = cells[outcome * window.visits + visit];
        cell.level = cell.usual_level + parameters.of_pace(model.at[outcome].pace_loading) * y;
        cell.position = cell.usual_position + cell.speed * gain;
      }
    }
  }

  COGTRAJ_INLINE void integrate(Index least_nodes = 0) {
    for (Index outcome = 0; separable && outcome < model.outcomes; ++outcome) split(outcome);
    if (separable && model.outcomes == 1 && !events.present()) return integrate_lone(least_nodes);
    const auto misfit = [&](const P& x) COGTRAJ_KERNEL {
      if (separable) {
        sweep_growths(x);
        return separable_misfit(x);
      }
      if (latent.has_intervals) return propagate(x);
      curve_residuals(x);
      return covariance.whiten(series.data());
    };
    // The middle shows how little the far nodes matter.
    if (latent.has_intervals) propagate(0.0);
    grid.integrate_sweeps(
        [&](const Sweep<P>& sweep) COGTRAJ_KERNEL {
          start_sweep(sweep);
          return [&](const P& x) COGTRAJ_KERNEL {
            const P of_scores = misfit(x);
            return events.present() ? of_scores + events.misfit(x) : of_scores;
          };
        },
        least_nodes);
  }

  // What the grid's integral leaves out of the log-likelihood. It does not depend on the pace.
  COGTRAJ_INLINE P log_constant() const {
    const P determinant =
        latent.has_intervals ? latent.least_determinant : covariance.log_determinant();
    return latent.log_jacobian + events.log_constant - 0.5 * (determinant + kLogTwoPi);
  }

  // Fills `series` with the scores less their mean given x. Intervals first get their pseudo-scores
  // there, and the covariance that goes with those.
  COGTRAJ_INLINE void residuals_at(const P& x) {
    if (latent.has_intervals) {
      propagate(x);
    } else {
      curve_residuals(x);
    }
  }

  // The same with the scores as they stand.
  COGTRAJ_INLINE void curve_residuals(const P& x) {
    runner_.checkpoint();
    const P shift = parameters[model.shift] * x;
    for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
      const P level = parameters[model.at[outcome].loading] * x;
      curves[outcome].visit([&](const auto curve) COGTRAJ_KERNEL {
        for (Index i = outcome * window.visits; i < (outcome + 1) * window.visits; ++i) {
          Cell& cell = cells[i];
          cell.height = curve.height(cell.position + cell.speed * shift);
          series[i] = cell.score - cell.level - level - cell.height;
        }
      });
    }
  }

  // The centred stage covariates' effect.
  COGTRAJ_INLINE P stage(Index visit) const {
    return combine(visit, columns_.stage, model.stage, model.stage_terms);
  }

  // In the separable case, sweep_growths() must then be called at each of its nodes in turn.
  COGTRAJ_INLINE void start_sweep(const Sweep<P>& sweep) {
    for (Index k = 0; separable && k < model.outcomes; ++k) swept_[k] = {splits[k], sweep};
  }
  COGTRAJ_INLINE void sweep_growths(const P& x) {
    for (Index k = 0; k < model.outcomes; ++k) growths[k] = swept_[k].at(x);
  }

  // residuals' V^-1 residuals at that same x, which leaves the levels' means in `covariance`.
  COGTRAJ_INLINE P separable_misfit(const P& x) {
    return covariance.pool([&](Index outcome) COGTRAJ_KERNEL {
      const P growth = growths[outcome];
      return typename ScoreCovariance<P>::Products{splits[outcome].square(x, growth),
                                                   splits[outcome].evidence(x, growth)};
    });
  }

  const Parameters& parameters;
  const Model& model;
  Panel::Window<P> window{};
  ScoreCovariance<P> covariance;
  NormalQuadrature<P> grid;
  AlignedArray<Cell> cells;
  AlignedArray<P> series;
  AlignedArray<P> solved_gaps;
  AlignedArray<P> solved_heights;
  AlignedArray<Split<P>> splits;
  // At the x last given to sweep_growths().
  AlignedArray<P> growths;
  LatentScores<P> latent;
  ShiftEvents<P> events;
  PaceClock<P> clock;
  bool separable = false;
  std::vector<Curve> curves;

 private:
  static double agreement(const Parameters& point) {
    double found = 0;
    Curve(point, 0).visit([&](const auto& curve) { found = curve.kAgreement; });
    return found;
  }

  COGTRAJ_INLINE P propagate(const P& x) {
    P misfit;
    out_of_line<P>([&]() COGTRAJ_KERNEL {
      curve_residuals(x);
      for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
        const P level = parameters[model.at[outcome].loading] * x;
        for (Index i = outcome * window.visits; i < (outcome + 1) * window.visits; ++i) {
          // Further out an interval is as sure to be met or missed, and precision would be lost.
          cells[i].height = clamp(cells[i].height, 1e3);
          latent.sites[i].mean = cells[i].level + level + cells[i].height;
        }
      }
      misfit = latent.propagate(window, parameters, covariance, series.data(), x);
      for (Index i = 0; i < model.outcomes * window.visits; ++i) {
        cells[i].score = latent.sites[i].score;
        series[i] = cells[i].score - latent.sites[i].mean;
      }
    });
    return misfit;
  }

  COGTRAJ_INLINE P combine(Index visit, Index column, Index coefficient, Index count) const {
    P total = 0.0;
    for (Index k = 0; k < count; ++k) {
      total += parameters[coefficient + k] * window(visit, column + k);
    }
    return total;
  }

  COGTRAJ_INLINE void split(Index outcome) {
    const Index first = outcome * window.visits;
    const Index end = first + window.visits;
    const ExponentialCurve curve(parameters, outcome);
    for (Index i = first; i < end; ++i) {
      solved_heights[i] = cells[i].height = curve.height(cells[i].position);
      solved_gaps[i] = cells[i].score - cells[i].level;
    }
    const auto gaps = covariance.whiten_outcome(solved_gaps.data(), outcome);
    const auto heights = covariance.whiten_outcome(solved_heights.data(), outcome);
    covariance.solve_outcome(solved_gaps.data(), outcome, 0.0);
    covariance.solve_outcome(solved_heights.data(), outcome, 0.0);
    P cross = 0.0;
    for (Index i = first; i < end; ++i) cross += cells[i].height * solved_gaps[i];
    splits[outcome] = {gaps.square,
                       gaps.evidence,
                       heights.square,
                       heights.evidence,
                       cross,
                       covariance.level_information(outcome),
                       parameters[model.at[outcome].loading],
                       parameters[model.shift] * cells[first].speed};
  }

  // With one outcome everything fits in registers, which nearly halves the time.
  COGTRAJ_INLINE void integrate_lone(Index least_nodes) {
    const Split<P> own = splits[0];
    const P variance = covariance.level_covariance(0, 0);
    SweptGrowth<P> swept;
    const auto misfit = [&](const P& x) COGTRAJ_KERNEL {
      const P growth = swept.at(x);
      const P evidence = own.evidence(x, growth);
      return own.square(x, growth) - variance * evidence * evidence;
    };
    grid.integrate_sweeps(
        [&](const Sweep<P>& sweep) COGTRAJ_KERNEL {
          swept = {own, sweep};
          return misfit;
        },
        least_nodes);
  }

  AlignedArray<SweptGrowth<P>> swept_;
  const bool can_separate_;
  const Columns& columns_;
  const TaskRunner& runner_;
};

// Calls `visit(window)` for each pack of one task's people.
template <class P, class Visitor>
COGTRAJ_INLINE void for_each_pack(const Panel& panel, Index task, const TaskRunner& runner,
                                  const Visitor& visit) {
  const Index end = std::min(panel.first_group(task + 1) * kLanes, panel.layout().people());
  for (Index person = panel.first_group(task) * kLanes; person < end; person += P::width) {
    runner.checkpoint();
    visit(panel.window<P>(person));
  }
}

}  // namespace cogtraj::progression
