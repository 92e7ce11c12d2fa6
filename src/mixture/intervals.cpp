#include "mixture/intervals.h"

#include <algorithm>
#include <array>

#include "core/normal_mixture.h"
#include "core/packed_triangle.h"

namespace cogtraj::mixture {

namespace {

constexpr Index kPeoplePerTask = 16;
constexpr Index kRowsPerTask = 512;

// Rows of `all`, followed by enough zeros to fill the last pack.
Matrix padded_rows(const MatrixView& all, Index first, Index count) {
  Matrix rows = Matrix::Zero(padded(count), all.cols());
  rows.topRows(count) = all.middleRows(first, count);
  return rows;
}

// The squared length of each row of `slopes * root`. The rows must fill whole packs.
Vector row_variances(const Matrix& slopes, const MatrixView& root) {
  // So many sums at once keep the processor busy.
  constexpr Index kSums = 6;
  Vector variances(slopes.rows());
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index i = 0; i < slopes.rows(); i += P::width) {
      P total = 0;
      for (Index first = 0; first < root.cols(); first += kSums) {
        std::array<P, kSums> sums{};
        for (Index k = 0; k < root.rows(); ++k) {
          const P slope = P::load(&slopes(i, k));
          COGTRAJ_UNROLLED for (Index j = 0; j < kSums; ++j) {
            sums[j] += slope * root(k, std::min(first + j, root.cols() - 1));
          }
        }
        COGTRAJ_UNROLLED for (Index j = 0; j < kSums; ++j) {
          if (first + j < root.cols()) total += sums[j] * sums[j];
        }
      }
      total.store(&variances[i]);
    }
  });
  return variances;
}

}  // namespace

Vector population_variances(const MeanSlopes& slopes, const MatrixView& root, TaskRunner& runner) {
  Vector variances(slopes.fixed.rows());
  runner.for_each_range(variances.size(), kRowsPerTask, [&](Index first, Index end) {
    const Index count = end - first;
    Matrix rows = Matrix::Zero(padded(count), root.rows());
    Index column = 0;
    const auto append = [&](const auto& values) {
      rows.block(0, column, count, values.cols()) = values;
      column += values.cols();
    };
    const auto fixed = slopes.fixed.middleRows(first, count);
    append(fixed);
    const Matrix own = fixed * slopes.own_map;
    for (Index k = 0; k < slopes.weights.cols(); ++k) {
      append(slopes.weights.col(k).segment(first, count).asDiagonal() * own);
    }
    for (Index k = 0; k < slopes.logit_slopes.cols(); ++k) {
      append(slopes.logit_slopes.col(k).segment(first, count).asDiagonal() *
             slopes.predictors.middleRows(first, count));
    }
    variances.segment(first, count) = row_variances(rows, root).head(count);
  });
  return variances;
}

Vector path_variances(const CohortLayout& layout, const MatrixView& fixed, const MatrixView& random,
                      const ErrorSources& sources, TaskRunner& runner) {
  Vector variances(layout.rows());
  runner.for_each_range(layout.people(), kPeoplePerTask, [&](Index first_person, Index end) {
    const Index first = layout.first_row(first_person);
    const Index count = layout.first_row(end) - first;
    Matrix slopes = padded_rows(fixed, first, count);
    variances.segment(first, count).setZero();
    for (Index person = first_person; random.cols() > 0 && person < end; ++person) {
      const Index row = layout.first_row(person);
      const Index visits = layout.visits(person);
      auto own = slopes.middleRows(row - first, visits);
      const Matrix effects = random.middleRows(row, visits).lazyProduct(sources.effects_map);
      const Matrix gains =
          effects.lazyProduct(unpack_symmetric(sources.uncertainty.row(person), random.cols()));
      const Matrix weighted = sources.precision.segment(row, visits).asDiagonal() * effects;
      const Matrix overlap = weighted.transpose().lazyProduct(own);
      own -= gains.lazyProduct(overlap);
      variances.segment(row, visits) = gains.cwiseProduct(effects).rowwise().sum().cwiseMax(0);
    }
    variances.segment(first, count) += row_variances(slopes, sources.fixed_root).head(count);
  });
  return variances;
}

Matrix mixture_intervals(const MatrixView& weights, const MatrixView& means, const MatrixView& sds,
                         double z, TaskRunner& runner) {
  Matrix result(means.rows(), 3);
  runner.for_each_range(means.rows(), kRowsPerTask, [&](Index first, Index end) {
    const Index count = end - first;
    // The last row is repeated to fill the last pack.
    const auto rows_of = [&](const MatrixView& all) -> Matrix {
      return Matrix::NullaryExpr(padded(count), all.cols(), [&](Index i, Index k) {
        return all(first + std::min(i, count - 1), k);
      });
    };
    const Matrix share = rows_of(weights), centre = rows_of(means), width = rows_of(sds);
    const Vector mean = share.cwiseProduct(centre).rowwise().sum();
    Matrix found(padded(count), 3);
    found.col(0) =
        (share.array() * (width.array().square() + (centre.colwise() - mean).array().square()))
            .rowwise()
            .sum()
            .sqrt();
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      using P = decltype(lanes);
      NormalMixture<P> mixture;
      for (Index i = 0; i < count; i += P::width) {
        mixture.clear();
        const P sd = P::load(&found(i, 0));
        for (Index k = 0; k < share.cols(); ++k) {
          mixture.add(P::load(&share(i, k)), P::load(&centre(i, k)),
                      max(P::load(&width(i, k)), 1e-12 * sd + 1e-300));
        }
        for (const Index side : {1, 2}) {
          mixture.quantile(side == 1 ? -z : z, P::load(&mean[i]), sd, 1e-5).store(&found(i, side));
        }
      }
    });
    result.middleRows(first, count) = found.topRows(count);
  });
  return result;
}

}  // namespace cogtraj::mixture
