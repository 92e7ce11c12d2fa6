// What starts and EM steps need, for a shape that does not pack.

#include <algorithm>
#include <cmath>

#include "mixture/em.h"

namespace cogtraj::mixture {

namespace {

// Fills the sums that follow from a class's columns of a pass, after its probability.
void read_columns(const LatentPass& pass, Index k, const Vector& columns, ClassSums& sums) {
  const Shape& shape = pass.shape;
  const ExpansionLayout& layout = pass.model.layout;
  const Expansion& expansion = pass.model.classes[k];
  const Index means = layout.mean(shape.outcomes);
  Matrix map = Matrix::Zero(means, shape.own);
  for (const auto& [coordinate, value, size] : expansion.slopes) {
    const Index j = coordinate - shape.at[k].mean;
    if (j >= 0 && j < shape.own) map(value, j) = size;
  }
  sums.score = map.transpose().lazyProduct(columns.head(means));
  sums.information =
      map.transpose() * unpack_symmetric(columns.tail(triangle_size(means)), means) * map;
  sums.variance_gradient = columns.segment(means, shape.levels)
                               .cwiseProduct(expansion.values.segment(means, shape.levels));

  // The loadings' transpose times their gradient, of which the lower triangle is known.
  Matrix lower = Matrix::Zero(shape.effects, shape.effects);
  const Index count = std::min(layout.effects, shape.effects);
  for (Index m = 0; m < shape.outcomes; ++m) {
    const Index first = layout.panel == 1 ? m * count : 0;
    for (Index j = 0; j < layout.random; ++j) {
      lower.block(first, first, count, count).noalias() +=
          expansion.values.segment(layout.loading(m, j), count) *
          columns.segment(layout.loading(m, j), count).transpose();
    }
  }
  sums.excess_scatter = lower.selfadjointView<Eigen::Lower>();
}

// For each lane of some blocks, its number of scores at each level.
Matrix count_scores(const LatentPass& pass, Index first, Index last) {
  const LatentCohort& cohort = pass.cohort;
  Matrix counts = Matrix::Zero((last - first) * kLanes, pass.shape.levels);
  for (Index number = first; number < last; ++number) {
    const LatentCohort::Block& block = cohort.blocks[number];
    for (Index v = 0; v < block.visits; ++v) {
      const Lanes* const scores =
          &block.slots[cohort.first_visit + v * cohort.per_visit + cohort.first_score];
      for (Index m = 0; m < pass.shape.outcomes; ++m) {
        for (Index lane = 0; lane < kLanes; ++lane) {
          counts((number - first) * kLanes + lane,
                 m * pass.model.layout.levels + block.levels[v][lane]) +=
              scores[m * LatentCohort::kPerScore + LatentCohort::kPresent].person[lane];
        }
      }
    }
  }
  return counts;
}

}  // namespace

Expectations Likelihood::expect_latent(const Parameters& parameters) const {
  const LatentPass pass = latent_pass(encode(shape, parameters), Wanted::kSums);
  const Index width = pass.class_column(1) - pass.class_column(0) - 1;
  enum : std::uint8_t { kValue, kSize, kPeople, kLogit, kCounts };
  const Matrix totals =
      runner.sum_ranges(block_count(), blocks_per_tile(), [&](Index first, Index last) {
        const Index count = std::min(last * kLanes, people()) - first * kLanes;
        const Matrix all = pass.run(first, last), counts = count_scores(pass, first, last);
        const auto rows = all.topRows(count);
        Matrix sums(kCounts + shape.levels + width, shape.classes);
        for (Index k = 0; k < shape.classes; ++k) {
          const auto posterior = rows.col(pass.class_column(k));
          const Vector shares =
              posterior.cwiseProduct(inputs.design.weights.segment(first * kLanes, count));
          sums.col(k) << rows.col(pass.value_column()).sum(), shares.sum(), posterior.sum(),
              k > 0 ? rows.col(shape.at[k].logits).sum() : 0,
              counts.topRows(count).transpose() * shares,
              rows.middleCols(pass.class_column(k) + 1, width).transpose() * shares;
        }
        return sums;
      });
  Expectations result{totals(kValue, 0), std::vector<ClassSums>(shape.classes)};
  for (Index k = 0; k < shape.classes; ++k) {
    ClassSums& sums = result.classes[k];
    sums.size = totals(kSize, k);
    sums.people = totals(kPeople, k);
    sums.expected_size = sums.size - (k > 0 ? totals(kLogit, k) : -totals.row(kLogit).sum());
    sums.visits = totals.col(k).segment(kCounts, shape.levels);
    read_columns(pass, k, totals.col(k).tail(width), sums);
  }
  return result;
}

std::function<PersonTerms(Index)> Likelihood::latent_person_terms(const Vector& point) const {
  const auto pass = std::make_shared<const LatentPass>(latent_pass(point, Wanted::kSums));
  return [pass](Index person) {
    const Vector row = pass->run(person / kLanes, person / kLanes + 1).row(person % kLanes);
    ClassSums sums;
    read_columns(*pass, 0, row.tail(row.size() - pass->class_column(0) - 1), sums);
    return PersonTerms{sums.score, sums.information,
                       sums.score.dot(mean_change(sums.score, sums.information, kPersonRidge))};
  };
}

}  // namespace cogtraj::mixture
