#include "membership/curves.h"

#include <algorithm>
#include <functional>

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

// Adds profile k's share of a row's probabilities to `sums`. It and `draws` have a row per draw.
void add_profile(const Model& model, const Matrix& draws, const Mixtures& mixtures, Index row,
                 Index k, Matrix& sums) {
  const Matrix weights = pad_rows(mixtures.weights.col(mixtures.owner[row] * model.profiles + k));
  const bool follows = mixtures.last_state.size() > 0;
  const auto at = mixtures.at.row(row);
  const auto last_at = (follows ? mixtures.last_at : mixtures.at).row(row);
  const LastSeen last{follows ? mixtures.last_state[row] : -1,
                      follows ? model.closeness(mixtures.spacing[row]) : 0};
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index i = 0; i < draws.rows(); i += P::width) {
      const P weight = P::load(&weights(i));
      for_each_next_state<P>(
          model.items[mixtures.item],
          [&](Index j) COGTRAJ_KERNEL { return P::load(&draws(i, k * model.rows + j)); }, at, last,
          last_at,
          [&](Index state, const P& probability) COGTRAJ_KERNEL {
            (P::load(&sums(i, state)) + weight * probability).store(&sums(i, state));
          });
    }
  });
}

}  // namespace

Matrix mixed_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    Index column, double level, TaskRunner& runner) {
  const Index states = model.items[mixtures.item].states;
  const Matrix by_draw = pad_rows(draws.transpose());
  Matrix result = Matrix::Zero(mixtures.at.rows(), states + 2);
  for_each_row(result.rows(), runner, [&](Index row) {
    Matrix sums = Matrix::Zero(by_draw.rows(), states);
    for (Index k = 0; k < model.profiles; ++k) add_profile(model, by_draw, mixtures, row, k, sums);
    for (Index m = 0; m < states; ++m) result(row, m) = sums.col(m).head(draws.cols()).mean();
    set_interval(&sums(0, column), draws.cols(), level, result, row);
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
