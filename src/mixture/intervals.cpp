#include "mixture/intervals.h"

#include <algorithm>

#include "core/normal_mixture.h"
#include "core/packed_triangle.h"

namespace cogtraj::mixture {

namespace {

constexpr Index kPeoplePerTask = 16;
constexpr Index kRowsPerTask = 512;

}  // namespace

Vector path_variances(const CohortLayout& layout, const MatrixView& fixed, const MatrixView& random,
                      const ErrorSources& sources, TaskRunner& runner) {
  Vector variances(layout.rows());
  runner.for_each_range(layout.people(), kPeoplePerTask, [&](Index first_person, Index end) {
    const Index first = layout.first_row(first_person);
    const Index count = layout.first_row(end) - first;
    Matrix slopes = fixed.middleRows(first, count) * sources.fixed_root;
    for (Index person = first_person; person < end; ++person) {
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
    variances.segment(first, count) += slopes.rowwise().squaredNorm();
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
    const Matrix share = rows_of(weights), centre = rows_of(means), spread = rows_of(sds);
    const Vector mean = share.cwiseProduct(centre).rowwise().sum();
    Matrix found(padded(count), 3);
    found.col(0) =
        (share.array() * (spread.array().square() + (centre.colwise() - mean).array().square()))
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
                      max(P::load(&spread(i, k)), 1e-12 * sd + 1e-300));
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
