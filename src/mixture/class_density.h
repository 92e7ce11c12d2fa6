#pragma once

#include <array>

#include "mixture/pass.h"
#include "mixture/span_size.h"

namespace cogtraj::mixture {

// One class's density for a pack of people, with Q random effects and a span of at most MaxSpan. It
// starts from the residual variances alone, and brings in the random effects by one rank-one update
// each (Woodbury's identity), which stays accurate when a variance is zero.
template <class P, int Q, Index MaxSpan>
class ClassDensity : SpanSize<MaxSpan> {
 public:
  COGTRAJ_INLINE ClassDensity(const Pass& pass, Index k)
      : SpanSize<MaxSpan>(pass.cohort.span),
        pass_(pass),
        k_(k),
        mean_(&pass.means(0, k)),
        factor_(&pass.factors(0, k)) {
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) score_[i] = 0;
    COGTRAJ_UNROLLED for (Index i = 0; i < pairs_; ++i) information_[i] = 0;
  }

  // `residual` holds e'e and U'e.
  COGTRAJ_INLINE void add_segment(Index level, ConstSlots<P> segment, Slots<P> residual) {
    const ConstSlots<P> gram = segment.from(Segment::kGram);
    const P precision = pass_.precisions(level, k_);
    P squares = residual[0];
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
      P cross = residual[1 + i];
      COGTRAJ_UNROLLED for (Index j = 0; j < span_; ++j) {
        cross -= gram[triangle_index(i, j)] * mean_[j];
      }
      squares -= mean_[i] * (residual[1 + i] + cross);
      score_[i] += precision * cross;
    }
    COGTRAJ_UNROLLED for (Index i = 0; i < pairs_; ++i) { information_[i] += precision * gram[i]; }
    distance_ += precision * squares;
    log_determinant_ += segment[Segment::kVisits] * pass_.log_variances(level, k_);
  }

  COGTRAJ_INLINE void add_random_effects() {
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      P pivot = 1;
      P projection = 0;
      COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
        images_[a][i] = information_[triangle_index(i, a)] * factor(a, a);
        COGTRAJ_UNROLLED for (int b = a + 1; b < Q; ++b) {
          images_[a][i] += information_[triangle_index(i, b)] * factor(b, a);
        }
      }
      COGTRAJ_UNROLLED for (int b = a; b < Q; ++b) {
        pivot += images_[a][b] * factor(b, a);
        projection += score_[b] * factor(b, a);
      }
      inflation_ *= pivot;
      inverse_pivots_[a] = 1.0 / pivot;
      steps_[a] = projection * inverse_pivots_[a];
      distance_ -= projection * steps_[a];
      COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
        score_[i] -= images_[a][i] * steps_[a];
        const P scaled = images_[a][i] * inverse_pivots_[a];
        COGTRAJ_UNROLLED for (Index j = 0; j <= i; ++j) {
          information_[triangle_index(i, j)] -= scaled * images_[a][j];
        }
      }
    }
  }

  // The density is exp(exponent) / sqrt(inflation), which saves taking a log for each class.
  COGTRAJ_INLINE P exponent() const { return -0.5 * (log_determinant_ + distance_); }
  COGTRAJ_INLINE P inflation() const { return inflation_; }
  COGTRAJ_INLINE P distance() const { return distance_; }

  COGTRAJ_INLINE void store_terms(Slots<P> out) const {
    const Slots<P> square = out.from(span_);
    const Slots<P> information = square.from(triangle_size(Q));
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) out.set(i, score_[i]);
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      COGTRAJ_UNROLLED for (int b = 0; b <= a; ++b) {
        square.set(triangle_index(a, b), score_[a] * score_[b]);
      }
    }
    COGTRAJ_UNROLLED for (Index i = 0; i < pairs_; ++i) { information.set(i, information_[i]); }
  }

  // The conditional mean and covariance of the random effects.
  COGTRAJ_INLINE void store_effects(Slots<P> effects, Slots<P> uncertainty) const {
    for (Index i = 0; i < Q; ++i) effects.set(i, 0);
    for (Index i = 0; i < triangle_size(Q); ++i) uncertainty.set(i, 0);
    std::array<std::array<P, Q>, Q> directions;
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      COGTRAJ_UNROLLED for (int i = 0; i < Q; ++i) directions[a][i] = factor(i, a);
      COGTRAJ_UNROLLED for (int earlier = 0; earlier < a; ++earlier) {
        P overlap = 0;
        COGTRAJ_UNROLLED for (int i = a; i < Q; ++i) overlap += images_[earlier][i] * factor(i, a);
        overlap *= inverse_pivots_[earlier];
        COGTRAJ_UNROLLED for (int i = 0; i < Q; ++i) {
          directions[a][i] -= overlap * directions[earlier][i];
        }
      }
      COGTRAJ_UNROLLED for (int i = 0; i < Q; ++i) {
        effects.add(i, directions[a][i] * steps_[a]);
        COGTRAJ_UNROLLED for (int j = 0; j <= i; ++j) {
          uncertainty.add(triangle_index(i, j),
                          directions[a][i] * directions[a][j] * inverse_pivots_[a]);
        }
      }
    }
  }

  // A segment's expected sum of squared noise over its variance. `effects` and `uncertainty` come
  // from store_effects().
  COGTRAJ_INLINE P expected_noise(Index level, ConstSlots<P> gram, Slots<P> residual,
                                  Slots<P> effects, Slots<P> uncertainty) const {
    std::array<P, MaxSpan> curve;
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) curve[i] = mean_[i];
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) curve[a] += effects[a];
    P squares = residual[0];
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
      P half = 0.5 * gram[triangle_index(i, i)] * curve[i] - residual[1 + i];
      COGTRAJ_UNROLLED for (Index j = 0; j < i; ++j) half += gram[triangle_index(i, j)] * curve[j];
      squares += 2.0 * curve[i] * half;
    }
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      COGTRAJ_UNROLLED for (int b = 0; b < Q; ++b) {
        squares += gram[triangle_index(a, b)] * uncertainty[triangle_index(a, b)];
      }
    }
    return squares * pass_.precisions(level, k_);
  }

 private:
  using SpanSize<MaxSpan>::span_;
  using SpanSize<MaxSpan>::pairs_;

  COGTRAJ_INLINE P factor(int row, int column) const { return factor_[row + Q * column]; }

  const Pass& pass_;
  const Index k_;
  const double* const mean_;
  const double* const factor_;

  P distance_ = 0;         // r' V^-1 r
  P log_determinant_ = 0;  // of the residual variances
  P inflation_ = 1;        // of the determinant, by the random effects
  std::array<P, MaxSpan> score_;
  std::array<P, triangle_size(MaxSpan)> information_;
  std::array<std::array<P, MaxSpan>, Q> images_;
  std::array<P, Q> inverse_pivots_;
  std::array<P, Q> steps_;
};

}  // namespace cogtraj::mixture
