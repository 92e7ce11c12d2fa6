#pragma once

#include "mixture/outcome_quadrature.h"

namespace cogtraj::mixture {

// The density of any panel. A score touches only its own outcome's columns, so all the factors of
// intervals are matched at once, and the effects are solved for once in each sweep.
template <class P>
class ManyEffects {
 public:
  using Score = PathScore<P>;
  using Scores = Panel<P, Score>;

  COGTRAJ_INLINE ManyEffects(const LatentPass& pass, Index most_visits)
      : pass_(pass),
        layout_(pass.model.layout),
        serial_(pass.shape.serials > 0),
        posterior_(layout_),
        chain_(pass, most_visits, posterior_),
        quadrature_(most_visits, posterior_),
        leftovers_(layout_.outcomes) {}

  // As FewEffects::run(). It also adds the gradient in the serial part.
  COGTRAJ_INLINE P run(const Scores& panel, const ResultColumns<P>& wanted) {
    start_factors(panel);
    // Scores are matched one by one until they settle, and then by any quadrature.
    const GaussHermite* const rule =
        pass_.wanted <= Wanted::kEffects ? pass_.accuracy.rule.get() : nullptr;
    int rounds = rule != nullptr
                     ? std::min(panel.pack.count_with_intervals(panel.first, layout_.panel), 2)
                     : 0;
    P twice, determinant;
    for (int sweep = 0;; ++sweep) {
      for (Index m = panel.first; m < panel.end; m += layout_.chain) {
        if (sweep == 0 || panel.pack.has_intervals(m, layout_.chain)) gather(panel, m);
      }
      twice = solve(panel, determinant);
      if (match_intervals(panel) || sweep == 2 * kMostSweeps) break;
      // Factors that are all matched at once can overshoot, so slow ones take shorter steps.
      adopt_factors(panel, sweep < 4 ? 1 : 0.6);
    }
    for (; rounds > 0; --rounds) {
      P ratios = 0.0, next_determinant;
      for (Index m = panel.first; m < panel.end; ++m) {
        if (panel.pack.has_intervals(m, 1))
          ratios += quadrature_.match(panel, m, first_column(panel, m), *rule);
      }
      // The ratios are to the old factors, so the value keeps those of the last round.
      const P next = solve(panel, next_determinant);
      twice = rounds > 1 ? next : twice + 2.0 * ratios;
      if (rounds > 1) determinant = next_determinant;
    }
    posterior_.differentiate(panel.gradient.from(layout_.loading(panel.first, 0)));
    for (Index m = panel.first; m < panel.end; m += layout_.chain) {
      if (serial_ || !panel.pack.has_intervals(m, 1)) find_paths(panel, m, true);
      if (serial_) twice += leftovers_[m];
    }
    store_wanted(panel, wanted);
    return 0.5 * (twice + conclude(panel, determinant));
  }

 private:
  COGTRAJ_INLINE Index first_column(const Scores& panel, Index m) const {
    return (m - panel.first) * layout_.columns;
  }

  COGTRAJ_INLINE P solve(const Scores& panel, P& determinant) {
    return posterior_.solve(panel.values + layout_.loading(panel.first, 0), determinant);
  }

  COGTRAJ_INLINE void start_factors(const Scores& panel) const {
    for (Index m = panel.first; m < panel.end; ++m) {
      const bool has_intervals = panel.pack.has_intervals(m, 1);
      for (Index v = 0; v < panel.pack.visits; ++v) {
        Score& at = panel.score(m, v);
        if (has_intervals) {
          at.start_factor();
        } else {
          at.precision = at.present / at.variance;
          at.shift = at.precision * at.lower;
        }
      }
    }
  }

  // Sets the factor of the group of columns that starts at this outcome.
  COGTRAJ_INLINE void gather(const Scores& panel, Index m) {
    const Index group = first_column(panel, m), width = posterior_.width;
    if (serial_) {
      std::fill_n(posterior_.shift(group), width, P(0.0));
      std::fill_n(posterior_.precision(group), width * width, P(0.0));
      LogProduct<P> squares;
      leftovers_[m] = chain_.filter(panel, m, squares);
      leftovers_[m] += squares.value();
      return;
    }
    for (Index i = 0; i < width; ++i) {
      for (Index j = 0; j <= i; ++j) {
        P precision = 0.0, shift = 0.0;
        for (Index v = 0; v < panel.pack.visits; ++v) {
          const ConstSlots<P> columns = panel.pack.columns(v);
          precision += panel.score(m, v).precision * columns[i] * columns[j];
          if (j == 0) shift += panel.score(m, v).shift * columns[i];
        }
        posterior_.precision(group + i)[j] = precision;
        if (j == 0) posterior_.shift(group)[i] = shift;
      }
    }
  }

  COGTRAJ_INLINE void find_paths(const Scores& panel, Index m, bool with_gradient) {
    if (serial_) return chain_.smooth(panel, m, with_gradient);
    const Index group = first_column(panel, m);
    for (Index v = 0; v < panel.pack.visits; ++v) {
      const ConstSlots<P> columns = panel.pack.columns(v);
      P path = 0.0, half = 0.0;
      for (Index i = 0; i < layout_.random; ++i) {
        const P* const covariance = posterior_.covariance(group + i);
        P image = 0.5 * covariance[i] * columns[i];
        for (Index j = 0; j < i; ++j) image += covariance[j] * columns[j];
        path += posterior_.mean(group)[i] * columns[i];
        half += image * columns[i];
      }
      panel.score(m, v).path = path;
      panel.score(m, v).path_variance = half + half;
    }
  }

  // Returns whether the factors have settled.
  COGTRAJ_INLINE bool match_intervals(const Scores& panel) {
    if (!panel.pack.has_intervals(panel.first, layout_.panel)) return true;
    P change = 0.0;
    for (Index m = panel.first; m < panel.end; ++m) {
      if (m % layout_.chain == 0 && panel.pack.has_intervals(m, layout_.chain))
        find_paths(panel, m, false);
      for (Index v = 0; v < panel.pack.visits && panel.pack.has_intervals(m, 1); ++v) {
        Score& at = panel.score(m, v);
        const Cavity<P> rest(at, at.path, at.path_variance);
        const Match<P> found = at.match(rest.mean, rest.inverse_sd, true);
        const Refinement<P> next(at, rest, found);
        at.store(found, rest.inverse_sd);
        at.exponent = rest.exponent(at, found);
        at.square = rest.square(found);
        at.next_precision = next.precision;
        at.next_shift = next.shift;
        change = max(change, next.change);
      }
    }
    return !any_negative(pass_.accuracy.tolerance - change);
  }

  COGTRAJ_INLINE void adopt_factors(const Scores& panel, double share) const {
    for (Index m = panel.first; m < panel.end; ++m) {
      for (Index v = 0; v < panel.pack.visits && panel.pack.has_intervals(m, 1); ++v) {
        Score& at = panel.score(m, v);
        at.precision += share * (at.next_precision - at.precision);
        at.shift += share * (at.next_shift - at.shift);
      }
    }
  }

  // Finds the derivatives of points, and returns twice what the scores add to the log density.
  COGTRAJ_INLINE P conclude(const Scores& panel, const P& determinant) const {
    P twice = -log(determinant);
    LogProduct<P> squares;
    for (Index m = panel.first; m < panel.end; ++m) {
      const bool has_intervals = panel.pack.has_intervals(m, 1);
      for (Index v = 0; v < panel.pack.visits; ++v) {
        Score& at = panel.score(m, v);
        twice += has_intervals ? 2.0 * at.exponent : -at.shift * at.lower;
        squares.times(has_intervals ? at.square : at.precision * (1 / kTwoPi) + (1.0 - at.present));
        if (has_intervals) continue;
        at.on_lower = at.precision * at.path - at.shift;
        at.on_upper = 0.0;
        at.on_variance = 0.5 * (at.on_lower * at.on_lower +
                                at.precision * (at.precision * at.path_variance - 1.0));
      }
    }
    return twice + squares.value();
  }

  COGTRAJ_INLINE void store_wanted(const Scores& panel, const ResultColumns<P>& to) {
    for (Index m = panel.first; m < panel.end && pass_.wanted != Wanted::kNothing; ++m) {
      for (Index j = 0; j < layout_.random && pass_.wanted == Wanted::kEffects; ++j) {
        to.add(m * layout_.random + j, posterior_.mean(first_column(panel, m))[j]);
      }
      for (Index v = 0; v < panel.pack.visits && pass_.wanted == Wanted::kPaths; ++v) {
        to.add(2 * (v * layout_.outcomes + m), panel.score(m, v).path);
        to.add(2 * (v * layout_.outcomes + m) + 1, panel.score(m, v).path_variance);
      }
    }
    if (pass_.wanted != Wanted::kSums) return;
    const auto column = [&](Index i) {
      return first_column(panel, i / layout_.own) + layout_.random + i % layout_.own;
    };
    for (Index i = layout_.mean(panel.first); i < layout_.mean(panel.end); ++i) {
      for (Index j = layout_.mean(panel.first); j <= i; ++j) {
        to.add(layout_.class_size() + triangle_index(i, j),
               posterior_.information(column(i), column(j)));
      }
    }
  }

  const LatentPass& pass_;
  const ExpansionLayout& layout_;
  const bool serial_;
  EffectsPosterior<P> posterior_;
  SerialChain<P> chain_;
  OutcomeQuadrature<P> quadrature_;
  // Twice the log of the constant that each group's filter left.
  AlignedArray<P> leftovers_;
};

}  // namespace cogtraj::mixture
