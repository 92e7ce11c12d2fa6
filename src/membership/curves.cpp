#include "membership/curves.h"

#include <algorithm>
#include <functional>

#include "core/aligned_array.h"
#include "core/simd.h"
#include "membership/persistence.h"

namespace cogtraj::membership {

namespace {

constexpr Index kRowsPerTask = 32;

// R's default quantile. The values are left in another order.
double quantile(double* values, Index count, double probability) {
  const double place = probability * static_cast<double>(count - 1);
  const Index below = std::min(static_cast<Index>(place), count - 1);
  const double fraction = place - static_cast<double>(below);
  // A heap of the nearer tail is quicker than a full selection.
  if (probability < 0.5) {
    std::partial_sort(values, values + std::min(below + 2, count), values + count);
    return values[below] + fraction * (values[std::min(below + 1, count - 1)] - values[below]);
  }
  const Index from_top = count - 1 - below;
  std::partial_sort(values, values + from_top + 1, values + count, std::greater<>());
  const double next = values[std::max<Index>(from_top - 1, 0)];
  return values[from_top] + fraction * (next - values[from_top]);
}

void set_interval(double* values, Index count, double level, Matrix& result, Index row) {
  if (level == 0) return;
  result(row, result.cols() - 2) = quantile(values, count, (1 - level) / 2);
  result(row, result.cols() - 1) = quantile(values, count, (1 + level) / 2);
}

template <class Summarise>
void for_each_row(Index rows, TaskRunner& runner, const Summarise& summarise) {
  runner.for_each_range(rows, kRowsPerTask, [&](Index first, Index end) {
    for (Index row = first; row < end; ++row) {
      runner.checkpoint();
      summarise(row);
    }
  });
}

// For the kernels.
template <class Values>
Matrix pad_rows(const Values& values) {
  Matrix rows(padded(values.rows()), values.cols());
  rows.topRows(values.rows()) = values;
  rows.bottomRows(rows.rows() - values.rows()).setZero();
  return rows;
}

// Carries the chances of the states along a row's path, for a pack of draws from `first`.
//
// Past one step those are not linear in the weights. So they are averaged over a point for each
// profile, which lies the share `spread` of the way from the mean weights to that profile. With
// 1 / sqrt(1 + the total concentration), the points have a Dirichlet distribution's covariance.
template <class P>
COGTRAJ_INLINE void follow_path(const Model& model, const Matrix& draws, const Mixtures& mixtures,
                                Index row, const Matrix& weights, Index first, AlignedArray<P>& now,
                                AlignedArray<P>& next, Matrix& sums) {
  const Item& item = model.items[mixtures.item];
  const Index start = mixtures.paths.first_row(row), end = mixtures.paths.first_row(row + 1);
  const Index known = mixtures.first_state[row], profiles = model.profiles, states = item.states;
  const Index from = known < 0 ? start : start + 1, points = end - from > 1 ? profiles : 1;
  const auto mean = [&](Index k) COGTRAJ_KERNEL { return P::load(&weights(first, k)); };
  const P spread = points > 1 ? mean(profiles) : P(0.0);
  for (Index visit = from; visit < end; ++visit) {
    std::fill_n(next.begin(), points * states, P(0.0));
    const Index before = std::max(visit - 1, start);
    const double spacing = mixtures.times[visit] - mixtures.times[before];
    const double closeness = visit > start ? model.closeness(spacing) : 0;
    const bool opens = visit == from;
    // A short step from entry counts only in part, or curves would jump at each further visit.
    const double taken = known < 0 && before == start ? spacing / model.usual_spacing : 1;
    const Index least = taken < 1 ? -1 : 0;
    for (Index last = opens ? known : least; last < (opens ? known + 1 : states); ++last) {
      for (Index k = 0; k < profiles; ++k) {
        for_each_next_state<P>(
            item,
            [&](Index j) COGTRAJ_KERNEL { return P::load(&draws(first, k * model.rows + j)); },
            mixtures.terms.row(visit), {last, closeness}, mixtures.terms.row(before),
            [&](Index state, const P& chance) COGTRAJ_KERNEL {
              for (Index point = 0; point < points; ++point) {
                const P weight = mean(k) + spread * ((point == k ? 1.0 : 0.0) - mean(k));
                const P share = opens      ? P(1.0)
                                : last < 0 ? P(1 - taken)
                                           : taken * now[point * states + last];
                next[point * states + state] += weight * chance * share;
              }
            });
      }
    }
    std::swap(now, next);
  }
  for (Index state = 0; state < states; ++state) {
    P total = 0.0;
    for (Index point = 0; point < points; ++point)
      total += (points > 1 ? mean(point) : P(1.0)) * now[point * states + state];
    total.store(&sums(first, state));
  }
}

// A row's chance of each state. It and `draws` have a row per draw.
Matrix row_chances(const Model& model, const Matrix& draws, const Mixtures& mixtures, Index row) {
  const Index owner = mixtures.owner[row], count = mixtures.weights.rows();
  Matrix weights = Matrix::Zero(draws.rows(), model.profiles + 1);
  weights.topLeftCorner(count, model.profiles) =
      mixtures.weights.middleCols(owner * model.profiles, model.profiles);
  if (mixtures.spread.size() > 0)
    weights.col(model.profiles).head(count) = mixtures.spread.col(owner);
  Matrix sums(draws.rows(), model.items[mixtures.item].states);
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    AlignedArray<P> now(model.profiles * sums.cols()), next(now.size());
    for (Index first = 0; first < draws.rows(); first += P::width)
      follow_path(model, draws, mixtures, row, weights, first, now, next, sums);
  });
  return sums;
}

}  // namespace

Matrix mixed_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    Index column, double level, TaskRunner& runner) {
  const Index states = model.items[mixtures.item].states;
  const Matrix by_draw = pad_rows(draws.transpose());
  Matrix result = Matrix::Zero(mixtures.owner.size(), states + 2);
  for_each_row(result.rows(), runner, [&](Index row) {
    Matrix sums = row_chances(model, by_draw, mixtures, row);
    for (Index m = 0; m < states; ++m) result(row, m) = sums.col(m).head(draws.cols()).mean();
    set_interval(&sums(0, column), draws.cols(), level, result, row);
  });
  return result;
}

Matrix drawn_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    Index state, TaskRunner& runner) {
  const Matrix by_draw = pad_rows(draws.transpose());
  Matrix result(mixtures.owner.size(), draws.cols());
  for_each_row(result.rows(), runner, [&](Index row) {
    result.row(row) = row_chances(model, by_draw, mixtures, row).col(state).head(draws.cols());
  });
  return result;
}

Matrix state_probabilities(const Item& item, const MatrixView& terms, const MatrixView& profiles) {
  const Matrix design = pad_rows(terms);
  Matrix own(design.rows(), item.states);
  Matrix result(terms.rows() * item.states, profiles.cols());
  for (Index k = 0; k < profiles.cols(); ++k) {
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      using P = decltype(lanes);
      for (Index i = 0; i < design.rows(); i += P::width) {
        for_each_state<P>(
            item, profiles.col(k), [&](Index t) COGTRAJ_KERNEL { return P::load(&design(i, t)); },
            [&](Index state, const P& value) COGTRAJ_KERNEL { value.store(&own(i, state)); });
      }
    });
    result.col(k) = flatten(own.topRows(terms.rows()));
  }
  return result;
}

Matrix column_intervals(const MatrixView& values, double level, TaskRunner& runner) {
  Matrix result(values.cols(), 2);
  for_each_row(values.cols(), runner, [&](Index column) {
    Vector copy = values.col(column);
    set_interval(copy.data(), copy.size(), level, result, column);
  });
  return result;
}

}  // namespace cogtraj::membership
