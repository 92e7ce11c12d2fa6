#pragma once

#include <algorithm>
#include <array>

#include "core/quadrature.h"
#include "core/task_runner.h"
#include "progression/covariance.h"
#include "progression/curves.h"

namespace cogtraj::progression {

// Whether there is one exponential outcome, and its rate is constant within each person.
inline bool is_separable(const Panel& panel, const Parameters& parameters) {
  const Model& model = parameters.model;
  bool separable = model.curve == CurveKind::kExponential && model.outcomes == 1;
  for (Index k = 1; k < model.rate_terms; ++k) {
    separable = separable && panel.rate_changes()[k] * parameters[model.rate(0) + k] == 0;
  }
  return separable;
}

// The posterior of the standardised shift x, for one pack of people at a time.
template <class P>
class ShiftPosterior {
 public:
  // One outcome at one visit. Its curve is read at `position + speed * shift * x`.
  struct Cell {
    P score, level, position, speed;
    // The curve's height at the x last given to residuals_at().
    P height;
  };

  COGTRAJ_INLINE ShiftPosterior(const Parameters& point, const Panel& panel, Index most_visits,
                                const TaskRunner& runner)
      : parameters(point),
        model(point.model),
        covariance(model.outcomes, most_visits),
        // A spline is not analytic, so halving the grid gains less.
        grid(model.curve == CurveKind::kSpline ? 1e-4 : 1e-3),
        cells(model.outcomes * most_visits),
        series(model.outcomes * most_visits),
        basis(3 * most_visits),
        separable(is_separable(panel, point)),
        columns_(panel.columns()),
        runner_(runner) {}

  COGTRAJ_INLINE void load(const Panel::Window<P>& people) {
    window = people;
    for (Index visit = 0; visit < window.visits; ++visit) {
      const P time = window(visit, Columns::kTime) + stage(visit);
      for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
        const double mean_speed = parameters.speed.data()[outcome];
        const P slowing =
            combine(visit, columns_.rate + 1, model.rate(outcome) + 1, model.rate_terms - 1);
        Cell& cell = cells[outcome * window.visits + visit];
        cell.score = window(visit, columns_.scores + outcome);
        cell.level = combine(visit, columns_.level, model.level(outcome), model.level_terms);
        cell.speed = model.rate_terms > 1 ? mean_speed * exp(-slowing) : P(mean_speed);
        cell.position = time * cell.speed + parameters.centre * (cell.speed - mean_speed) +
                        parameters[model.location(outcome)];
      }
    }
    covariance.factorise(window, parameters);
  }

  COGTRAJ_INLINE void integrate(Index least_nodes = 0) {
    if (separable) return integrate_separable(least_nodes);
    const auto misfit = [&](const P& x) COGTRAJ_KERNEL {
      residuals_at(x);
      return covariance.whiten(series.data());
    };
    grid.integrate(misfit, least_nodes);
  }

  COGTRAJ_INLINE P log_likelihood() const {
    constexpr double kLogTwoPi = 1.8378770664093453;
    return grid.log_integral() - 0.5 * (covariance.log_determinant() + kLogTwoPi);
  }

  // Fills `series` with the scores less their mean given x.
  COGTRAJ_INLINE void residuals_at(const P& x) {
    runner_.checkpoint();
    const P shift = parameters[model.shift()] * x;
    for (Index outcome = 0; outcome < model.outcomes; ++outcome) {
      const Curve curve(parameters, outcome);
      const P level = parameters[model.loading(outcome)] * x;
      for (Index i = outcome * window.visits; i < (outcome + 1) * window.visits; ++i) {
        Cell& cell = cells[i];
        cell.height = curve.height(cell.position + cell.speed * shift);
        series[i] = cell.score - cell.level - level - cell.height;
      }
    }
  }

  // The centred stage covariates' effect.
  COGTRAJ_INLINE P stage(Index visit) const {
    return combine(visit, columns_.stage, 0, model.stage_terms);
  }

  // In the separable case the curve at x is growth(x) times the curve at zero.
  COGTRAJ_INLINE P growth(const P& x) const { return bounded_exp(growth_rate_ * x); }

  const Parameters& parameters;
  const Model& model;
  Panel::Window<P> window{};
  ScoreCovariance<P> covariance;
  NormalQuadrature<P> grid;
  AlignedArray<Cell> cells;
  AlignedArray<P> series;
  // In the separable case the residuals are r0 + x r1 + growth(x) r2, and this holds V^-1 of each.
  AlignedArray<P> basis;
  const bool separable;

 private:
  COGTRAJ_INLINE P combine(Index visit, Index column, Index coefficient, Index count) const {
    P total = 0.0;
    for (Index k = 0; k < count; ++k) {
      total += parameters[coefficient + k] * window(visit, column + k);
    }
    return total;
  }

  // The misfit is a quadratic form in (1, x, growth), so a node's cost is free of the visits.
  COGTRAJ_INLINE void integrate_separable(Index least_nodes) {
    const Index visits = window.visits;
    const Curve curve(parameters, 0);
    const double loading = parameters[model.loading(0)];
    growth_rate_ = parameters[model.shift()] * cells[0].speed;
    for (Index i = 0; i < visits; ++i) {
      cells[i].height = curve.height(cells[i].position);
      basis[i] = cells[i].score - cells[i].level;
      basis[visits + i] = -loading;
      basis[2 * visits + i] = -cells[i].height;
    }
    std::array<P, 3> squares;
    for (Index k = 0; k < 3; ++k) {
      squares[k] = covariance.whiten(&basis[k * visits]);
      covariance.finish_solving(&basis[k * visits]);
    }
    P with_x = 0.0, with_growth = 0.0, with_both = 0.0;
    for (Index i = 0; i < visits; ++i) {
      with_x -= 2 * loading * basis[i];
      with_growth -= 2.0 * cells[i].height * basis[i];
      with_both -= 2 * loading * basis[2 * visits + i];
    }
    const auto misfit = [&](const P& x) COGTRAJ_KERNEL {
      const P factor = growth(x);
      return squares[0] + x * (with_x + x * squares[1]) +
             factor * (with_growth + x * with_both + factor * squares[2]);
    };
    grid.integrate(misfit, least_nodes);
  }

  const Columns& columns_;
  const TaskRunner& runner_;
  P growth_rate_ = 0.0;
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
