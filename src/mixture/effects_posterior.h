#pragma once

#include <algorithm>

#include "core/aligned_array.h"
#include "core/lanes.h"
#include "mixture/expansion.h"

namespace cogtraj::mixture {

template <class P>
COGTRAJ_INLINE P dot(const P* left, const P* right, Index count) {
  P total = 0.0;
  for (Index i = 0; i < count; ++i) total += left[i] * right[i];
  return total;
}

// The coefficients c of a panel's columns are L times standard normal effects, and the scores give
// them the factor exp(h'c - c'Ac / 2). Columns come in groups, between which A is zero.
//
// With I + L'AL = UU' for an upper triangular U, the posterior covariance is WW' for W = L U^-T.
// That is as sparse as L, and L may be singular.
template <class P>
class EffectsPosterior {
 public:
  COGTRAJ_INLINE explicit EffectsPosterior(const ExpansionLayout& layout)
      : width(layout.chain * layout.columns),
        reach_(layout.reach.data()),
        rows_(layout.panel * layout.columns),
        effects_(layout.effects),
        precision_(rows_ * width + 1),
        covariance_(rows_ * width + 1),
        shift_(rows_ + 1),
        mean_(rows_ + 1),
        upper_(effects_ * effects_),
        roots_(rows_ * effects_ + 1, P(0.0)),
        inverses_(effects_),
        projection_(effects_ + 1),
        image_(effects_) {}

  // From a column on: h, and the posterior mean. And its row, within its group, of A and of the
  // posterior covariance. The caller fills h and the lower triangles of A.
  COGTRAJ_INLINE P* shift(Index a) { return &shift_[a]; }
  COGTRAJ_INLINE P* precision(Index a) { return &precision_[a * width]; }
  COGTRAJ_INLINE const P* mean(Index a) const { return &mean_[a]; }
  COGTRAJ_INLINE const P* covariance(Index a) const { return &covariance_[a * width]; }

  // Finds the posterior. `loadings` holds L row by row. The log of the factor's mean is half of
  // what it returns less the log of `determinant`.
  COGTRAJ_INLINE P solve(const double* loadings, P& determinant) {
    for (Index group = 0; group < rows_; group += width) {
      for (Index i = 0; i < width; ++i) {
        for (Index j = 0; j < i; ++j) precision(group + j)[i] = precision(group + i)[j];
      }
    }
    project_precision(loadings);
    determinant = factorise();
    std::fill(projection_.begin(), projection_.end(), P(0.0));
    for (Index a = 0; a < rows_; ++a) {
      P* const row = root(a);
      for (Index c = reach_[a].end - 1; c >= 0; --c) {
        P rest = loadings[a * effects_ + c];
        for (Index e = reach_[a].end - 1; e > c; --e) rest -= upper(c, e) * row[e];
        row[c] = rest * inverses_[c];
        projection_[c] += row[c] * shift_[a];
      }
    }
    for (Index group = 0; group < rows_; group += width) {
      for (Index a = group; a < group + width; ++a) {
        mean_[a] = dot(root(a), projection_.data(), reach_[a].end);
        for (Index b = group; b <= a; ++b) {
          covariance_[a * width + b - group] = covariance_[b * width + a - group] =
              dot(root(a), root(b), std::min(reach_[a].end, reach_[b].end));
        }
      }
    }
    return dot(projection_.data(), projection_.data(), effects_);
  }

  // Adds the gradient of that log in L.
  COGTRAJ_INLINE void differentiate(Slots<P> gradient) {
    for (Index group = 0; group < rows_; group += width) {
      for (Index a = group; a < group + width; ++a) {
        const P score = shift_[a] - dot(precision(a), mean(group), width);
        for (Index c = 0; c < reach_[a].end; ++c) {
          P rest = score * projection_[c] - weighted_root(a, group, c);
          for (Index d = 0; d < c; ++d) rest -= upper(d, c) * image_[d];
          image_[c] = rest * inverses_[c];
          gradient.add(a * effects_ + c, image_[c]);
        }
      }
    }
  }

  // The information that is left in two columns, once the effects are allowed for.
  COGTRAJ_INLINE P information(Index a, Index b) {
    const Index first = a - a % width, second = b - b % width;
    P total = first == second ? precision(a)[b - first] : P(0.0);
    for (Index c = 0; c < effects_; ++c)
      total -= weighted_root(a, first, c) * weighted_root(b, second, c);
    return total;
  }

  const Index width;

 private:
  COGTRAJ_INLINE P& upper(Index row, Index column) { return upper_[row * effects_ + column]; }
  COGTRAJ_INLINE P* root(Index a) { return &roots_[a * effects_]; }

  // An entry of AW.
  COGTRAJ_INLINE P weighted_root(Index a, Index group, Index c) {
    P total = 0.0;
    for (Index j = 0; j < width; ++j) total += precision(a)[j] * root(group + j)[c];
    return total;
  }

  COGTRAJ_INLINE void project_precision(const double* loadings) {
    for (Index d = 0; d < effects_; ++d) {
      for (Index c = d; c < effects_; ++c) upper(d, c) = c == d ? 1.0 : 0.0;
    }
    for (Index group = 0; group < rows_; group += width) {
      for (Index a = group; a < group + width; ++a) {
        const auto [first, end] = reach_[a];
        for (Index d = 0; d < end; ++d) {
          P image = 0.0;
          for (Index j = 0; j < width; ++j)
            image += precision(a)[j] * loadings[(group + j) * effects_ + d];
          for (Index c = std::max(d, first); c < end; ++c)
            upper(d, c) += image * loadings[a * effects_ + c];
        }
      }
    }
  }

  // Returns the determinant.
  COGTRAJ_INLINE P factorise() {
    P determinant = 1.0;
    for (Index c = effects_ - 1; c >= 0; --c) {
      for (Index d = c; d >= 0; --d) {
        P rest = upper(d, c);
        for (Index e = effects_ - 1; e > c; --e) rest -= upper(d, e) * upper(c, e);
        if (d == c) determinant *= rest, inverses_[c] = inverse_root(rest);
        upper(d, c) = rest * inverses_[c];
      }
    }
    return determinant;
  }

  const ExpansionLayout::Reach* const reach_;
  const Index rows_, effects_;
  // Each has a spare element where it might otherwise have none to point to.
  AlignedArray<P> precision_, covariance_, shift_, mean_, upper_, roots_, inverses_, projection_,
      image_;
};

}  // namespace cogtraj::mixture
