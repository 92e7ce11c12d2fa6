#include "membership/relabel.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

#include "membership/curves.h"

namespace cogtraj::membership {

namespace {

constexpr int kMostRounds = 20;
constexpr Index kDrawsPerTask = 100;

// A column per profile, of the square roots of its probabilities: each state's at every probe, and
// then those of no event and of some. Distances between columns are thus Hellinger's.
Matrix predictions(const Model& model, const Probes& probes, const MatrixView& parameters) {
  Index first = 0;
  for (const Item& item : model.items) first += probes.terms.rows() * item.states;
  const Index times = probes.times.size();
  Matrix chances(first + 2 * times, model.profiles);
  Index row = 0;
  for (const Item& item : model.items) {
    const Matrix own = state_probabilities(item, probes.terms, parameters);
    chances.middleRows(row, own.rows()) = own;
    row += own.rows();
  }
  if (!model.events) return chances.cwiseSqrt();
  const survival::Hazards hazards = model.hazards(parameters);
  for (Index k = 0; k < model.profiles; ++k) {
    const survival::Hazards::Person usual{k, Vector::Zero(model.events->covariates), 0};
    // Survival counts as much as the states do, however many probes each has.
    const double weight = static_cast<double>(probes.terms.rows()) / static_cast<double>(times);
    for (Index t = 0; t < times; ++t) {
      const double alive = std::exp(hazards.log_event_free(usual, probes.times[t]));
      chances.col(k).segment<2>(first + 2 * t) << weight * alive, weight * (1 - alive);
    }
  }
  return chances.cwiseSqrt();
}

// The row to give each column of a square matrix, for the greatest total. It goes through the
// subsets of rows, of which there are at most 2^kMostProfiles.
IntVector best_assignment(const Matrix& gains) {
  const auto count = static_cast<int>(gains.rows());
  const std::size_t all = (std::size_t{1} << count) - 1;
  std::vector<double> total(all + 1, -std::numeric_limits<double>::infinity());
  std::vector<int> newest(all + 1, -1);
  std::vector<int> size(all + 1, 0);
  total[0] = 0;
  for (std::size_t rows = 0; rows < all; ++rows) {
    for (int row = 0; row < count; ++row) {
      const std::size_t more = rows | (std::size_t{1} << row);
      const double sum = total[rows] + gains(row, size[rows]);
      if (more == rows || (newest[more] >= 0 && !(sum > total[more]))) continue;
      total[more] = sum;
      newest[more] = row;
      size[more] = size[rows] + 1;
    }
  }
  IntVector chosen(count);
  for (std::size_t rows = all; rows > 0; rows -= std::size_t{1} << newest[rows]) {
    chosen[size[rows] - 1] = newest[rows];
  }
  return chosen;
}

IntVector slowest_first(const Model& model, Index visits, const Matrix& pivot) {
  Vector speed = Vector::Zero(model.profiles);
  for (Index i = 0, row = 0; i < model.item_count(); row += visits * model.items[i++].states) {
    const Index states = model.items[i].states;
    const Vector codes = Vector::LinSpaced(states, 0, model.items[i].end > 0 ? 1 : -1);
    for (Index k = 0; k < model.profiles; ++k) {
      const Matrix chances = MatrixView(&pivot(row, k), visits, states).array().square();
      speed[k] += (chances * codes).cwiseQuotient(chances.rowwise().sum()).sum();
    }
  }
  IntVector order(model.profiles);
  std::iota(order.data(), order.data() + order.size(), 0);
  std::stable_sort(order.data(), order.data() + order.size(),
                   [&](int a, int b) { return speed[a] < speed[b]; });
  return order;
}

}  // namespace

Matrix relabel(const Model& model, const Probes& probes, const MatrixView& draws,
               TaskRunner& runner) {
  // For each draw, which of its profiles matches each of the pivot's.
  Eigen::MatrixXi matches = Eigen::MatrixXi::Constant(model.profiles, draws.cols(), -1);
  Matrix pivot = predictions(model, probes, model.parameters(draws, 0));
  for (int round = 0; round < kMostRounds; ++round) {
    const Eigen::MatrixXi before = matches;
    // Only the pivot's direction matters to a match, so a sum serves as well as a mean.
    pivot = runner.sum_ranges(draws.cols(), kDrawsPerTask, [&](Index first, Index end) {
      Matrix sum = Matrix::Zero(pivot.rows(), pivot.cols());
      for (Index draw = first; draw < end; ++draw) {
        const Matrix own = predictions(model, probes, model.parameters(draws, draw));
        matches.col(draw) = best_assignment(own.transpose().lazyProduct(pivot));
        for (Index k = 0; k < model.profiles; ++k) sum.col(k) += own.col(matches(k, draw));
      }
      return sum;
    });
    if (matches == before) break;
  }

  const IntVector order = slowest_first(model, probes.terms.rows(), pivot);
  Matrix sorted(draws.rows(), draws.cols());
  for (Index draw = 0; draw < draws.cols(); ++draw) {
    for (Index k = 0; k < model.profiles; ++k) {
      sorted.col(draw).segment(k * model.rows, model.rows) =
          model.parameters(draws, draw).col(matches(order[k], draw));
    }
  }
  return sorted;
}

}  // namespace cogtraj::membership
