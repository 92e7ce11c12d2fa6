#pragma once

#include <array>

#include "mixture/serial_chain.h"

namespace cogtraj::mixture {

// One outcome's scores depend on only its own few random columns, however many effects there are in
// all. So quadrature over those can match its factor to all its scores at once. That is exact if no
// other outcome has intervals, and otherwise leaves out only how their skews interact.
template <class P>
class OutcomeQuadrature {
 public:
  using Scores = Panel<P, PathScore<P>>;

  COGTRAJ_INLINE OutcomeQuadrature(Index most_visits, EffectsPosterior<P>& posterior)
      : posterior_(posterior),
        size_(posterior.width),
        found_(most_visits),
        inverse_sds_(most_visits) {}

  // Finds the derivatives of an outcome's scores, and updates the factor of its `group` of columns.
  // Returns the log of the posterior mean of their likelihood over the old factor.
  COGTRAJ_INLINE P match(const Scores& panel, Index m, Index group, const GaussHermite& rule) {
    for (Index v = 0; v < panel.pack.visits; ++v) {
      PathScore<P>& at = panel.score(m, v);
      inverse_sds_[v] = inverse_root(at.variance);
      at.on_lower = at.on_upper = at.on_variance = at.exponent = 0.0;
      at.square = 1.0;
    }
    // Columns that are not there get a variance of one. The others' must be clear of zero.
    Square before{}, after{};
    for (Index a = 0; a < kFewEffects; ++a) {
      for (Index b = 0; b <= a && a < size_; ++b)
        before[a][b] = posterior_.covariance(group + a)[b];
      before[a][a] += a < size_ ? 1e-5 : 1;
    }
    const Square root = lower_root(before);
    Row mean{};
    P total = 0.0, at_centre = 0.0;
    // The first turn is at the centre, which keeps the weights in range.
    for (Index node = -1; node < rule.weights.size(); ++node) {
      Row step{};
      for (Index a = 0; a < size_ && node >= 0; ++a) {
        for (Index b = 0; b <= a; ++b) step[a] += root[a][b] * rule.nodes(b, node);
      }
      const P height = log_ratio(panel, m, group, step);
      if (node < 0) {
        at_centre = height;
        continue;
      }
      const P exponent = height - at_centre - 0.5 * rule.nodes.col(node).squaredNorm();
      const P weight = rule.weights[node] * exp(min(max(exponent, P(-200.0)), P(200.0)));
      total += weight;
      for (Index a = 0; a < size_; ++a) {
        mean[a] += weight * step[a];
        for (Index b = 0; b <= a; ++b) after[a][b] += weight * step[a] * step[b];
      }
      for (Index v = 0; v < panel.pack.visits; ++v) {
        panel.score(m, v).on_lower += weight * found_[v].on_lower;
        panel.score(m, v).on_upper += weight * found_[v].on_upper;
        panel.score(m, v).on_variance += weight * found_[v].on_variance;
      }
    }
    const P inverse = 1.0 / total;
    for (Index v = 0; v < panel.pack.visits; ++v) {
      PathScore<P>& at = panel.score(m, v);
      for (P* sum : {&at.on_lower, &at.on_upper, &at.on_variance}) *sum *= inverse;
    }
    for (Index a = 0; a < kFewEffects; ++a) {
      mean[a] *= inverse;
      for (Index b = 0; b <= a; ++b)
        after[a][b] = a < size_ ? after[a][b] * inverse - mean[a] * mean[b] : before[a][b];
    }
    update_factor(group, invert(before), invert(after), mean);
    return at_centre + log(total);
  }

 private:
  using Row = std::array<P, kFewEffects>;
  using Square = std::array<Row, kFewEffects>;

  // Of the likelihood to the factor, at a step from the posterior mean.
  COGTRAJ_INLINE P log_ratio(const Scores& panel, Index m, Index group, Row effects) {
    P total = 0.0;
    for (Index a = 0; a < size_; ++a) effects[a] += posterior_.mean(group)[a];
    for (Index a = 0; a < size_; ++a) {
      total += effects[a] * (0.5 * dot(posterior_.precision(group + a), effects.data(), size_) -
                             posterior_.shift(group)[a]);
    }
    LogProduct<P> masses;
    for (Index v = 0; v < panel.pack.visits; ++v) {
      P path = 0.0;
      for (Index a = 0; a < size_; ++a) path += panel.pack.columns(v)[a] * effects[a];
      const Match<P> found = panel.score(m, v).match(path, inverse_sds_[v], true);
      found_[v].store(found, inverse_sds_[v]);
      total += found.exponent;
      masses.times(found.mass);
    }
    return total + masses.value();
  }

  // So that the posterior precision goes from `before` to `after`, and its mean moves by `step`.
  COGTRAJ_INLINE void update_factor(Index group, const Square& before, const Square& after,
                                    const Row& step) {
    for (Index a = 0; a < size_; ++a) {
      for (Index b = 0; b < size_; ++b) {
        const P change = after[a][b] - before[a][b];
        posterior_.precision(group + a)[b] += change;
        posterior_.shift(group)[a] += change * posterior_.mean(group)[b] + after[a][b] * step[b];
      }
    }
  }

  // These two read only the lower triangle.
  COGTRAJ_INLINE static Square lower_root(const Square& square) {
    Square root{};
    for (Index b = 0; b < kFewEffects; ++b) {
      const P inverse = inverse_root(square[b][b] - dot(root[b].data(), root[b].data(), b));
      for (Index a = b; a < kFewEffects; ++a)
        root[a][b] = (square[a][b] - dot(root[a].data(), root[b].data(), b)) * inverse;
    }
    return root;
  }

  COGTRAJ_INLINE static Square invert(const Square& square) {
    static_assert(kFewEffects == 3);
    const auto entry = [&](Index a, Index b) COGTRAJ_KERNEL {
      return square[std::max(a % 3, b % 3)][std::min(a % 3, b % 3)];
    };
    Square cofactors;
    for (Index a = 0; a < 3; ++a) {
      for (Index b = 0; b < 3; ++b) {
        cofactors[a][b] =
            entry(a + 1, b + 1) * entry(a + 2, b + 2) - entry(a + 1, b + 2) * entry(a + 2, b + 1);
      }
    }
    const P inverse = 1.0 / dot(cofactors[2].data(), square[2].data(), 3);
    for (Row& row : cofactors) {
      for (P& cofactor : row) cofactor *= inverse;
    }
    return cofactors;
  }

  EffectsPosterior<P>& posterior_;
  const Index size_;
  AlignedArray<LatentScore<P>> found_;
  AlignedArray<P> inverse_sds_;
};

}  // namespace cogtraj::mixture
