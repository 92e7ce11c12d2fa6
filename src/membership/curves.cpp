#include "membership/curves.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/simd.h"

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

// The draws a row each, padded for the kernels.
Matrix by_draw(const MatrixView& draws) {
  Matrix rows = Matrix::Zero(padded(draws.cols()), draws.rows());
  rows.topRows(draws.cols()) = draws.transpose();
  return rows;
}

Vector weights_of(const Mixtures& mixtures, Index row, Index profile, Index profiles) {
  Vector weights = Vector::Zero(padded(mixtures.weights.rows()));
  weights.head(mixtures.weights.rows()) =
      mixtures.weights.col(mixtures.owner[row] * profiles + profile);
  return weights;
}

// Adds `weights` times the logistic function of `logits` to `to`.
void add_logistic(const Vector& weights, const Vector& logits, double* to) {
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index i = 0; i < weights.size(); i += P::width) {
      (P::load(to + i) + P::load(&weights[i]) / (1 + exp(-P::load(&logits[i])))).store(to + i);
    }
  });
}

// Adds `weights` times the Weibull survival at `time` to `to`.
void add_survival(const Vector& weights, const double* shape, const double* log_scale, double time,
                  Vector& to) {
  const double running = time > 0 ? 1 : 0;
  const double log_time = time > 0 ? std::log(time) : 0;
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index i = 0; i < weights.size(); i += P::width) {
      const P hazard = running * exp(P::load(shape + i) * (log_time - P::load(log_scale + i)));
      (P::load(&to[i]) + P::load(&weights[i]) * exp(-hazard)).store(&to[i]);
    }
  });
}

}  // namespace

Matrix state_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                    const MatrixView& terms, Index state, double level, TaskRunner& runner) {
  const Matrix values = by_draw(draws);
  const Index count = draws.cols();
  Matrix result = Matrix::Zero(terms.rows(), model.states + 2);
  for_each_row(terms.rows(), runner, [&](Index row) {
    // Each column is first the chance of that state or a higher one.
    Matrix chance = Matrix::Zero(values.rows(), model.states);
    chance.col(0).fill(1);
    for (Index k = 0; k < model.profiles; ++k) {
      const auto profile = values.middleCols(k * model.rows(), model.rows());
      const Vector weights = weights_of(mixtures, row, k, model.profiles);
      Vector logits = profile.col(0);
      for (Index t = 0; t < model.terms; ++t)
        logits += terms(row, t) * profile.col(Model::slope(t));
      for (Index m = 1; m < model.states; ++m) {
        if (m > 1) logits -= profile.col(model.gap(m - 1));
        add_logistic(weights, logits, &chance(0, m));
      }
    }
    for (Index m = 0; m < model.states; ++m) {
      if (m + 1 < model.states) chance.col(m) = (chance.col(m) - chance.col(m + 1)).cwiseMax(0);
      result(row, m) = chance.col(m).head(count).mean();
    }
    set_interval(&chance(0, state), count, level, result, row);
  });
  return result;
}

Matrix survival_curves(const Model& model, const MatrixView& draws, const Mixtures& mixtures,
                       const VectorView& times, const VectorView& given, double level,
                       TaskRunner& runner) {
  const Matrix values = by_draw(draws);
  const Index count = draws.cols();
  Matrix result = Matrix::Zero(times.size(), 3);
  for_each_row(times.size(), runner, [&](Index row) {
    Vector alive = Vector::Zero(values.rows());
    Vector before = alive;
    for (Index k = 0; k < model.profiles; ++k) {
      const Vector weights = weights_of(mixtures, row, k, model.profiles);
      const double* const shape = &values(0, k * model.rows() + model.shape());
      const double* const log_scale = &values(0, k * model.rows() + model.log_scale());
      add_survival(weights, shape, log_scale, std::max(times[row], given[row]), alive);
      add_survival(weights, shape, log_scale, given[row], before);
    }
    alive.head(count).array() /= before.head(count).array();
    result(row, 0) = alive.head(count).mean();
    set_interval(alive.data(), count, level, result, row);
  });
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
