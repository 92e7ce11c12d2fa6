#include "mixture/people.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::mixture {

namespace {

People describe_latent_people(const Likelihood& likelihood, const Vector& point) {
  const Shape& shape = likelihood.shape;
  const LatentPass pass = likelihood.latent_pass(point, Wanted::kEffects);
  const Index width = pass.class_column(1) - pass.class_column(0);
  const Index effects = shape.outcomes * pass.model.layout.random, pairs = width - effects - 1;
  const Matrix all = likelihood.latent_columns(pass, pass.class_column(0), shape.classes * width);
  People people{Matrix(all.rows(), shape.classes), Matrix(all.rows(), shape.classes * effects),
                Matrix(all.rows(), shape.classes * pairs)};
  for (Index k = 0; k < shape.classes; ++k) {
    people.posterior.col(k) = all.col(k * width);
    people.effects.middleCols(k * effects, effects) = all.middleCols(k * width + 1, effects);
    people.uncertainty.middleCols(k * pairs, pairs) =
        all.middleCols((k + 1) * width - pairs, pairs);
  }
  return people;
}

// Calls `use(row, column, mean, variance)` for each entry of the paths of some blocks.
template <class Use>
void for_each_path(const LatentPass& pass, Index first, Index last, const Use& use) {
  const CohortLayout& layout = pass.cohort.design.layout;
  const Shape& shape = pass.shape;
  const Matrix rows = pass.run(first, last);
  const Index most_visits = pass.most_visits(first, last);
  for (Index k = 0; k < shape.classes; ++k) {
    const Index start = pass.class_column(k, most_visits) + 1;
    for (Index person = first * kLanes; person < std::min(last * kLanes, layout.people());
         ++person) {
      const auto own = rows.row(person - first * kLanes);
      for (Index j = 0; j < layout.visits(person) * shape.outcomes; ++j) {
        const Index m = j % shape.outcomes;
        const double unit = pass.scaling.units[m];
        use(layout.first_row(person) + j / shape.outcomes, m * shape.classes + k,
            unit * own[start + 2 * j], unit * unit * own[start + 2 * j + 1]);
      }
    }
  }
}

}  // namespace

Paths find_paths(const Likelihood& likelihood, const MatrixView& points) {
  const Matrix zero = Matrix::Zero(likelihood.inputs.design.layout.rows(),
                                   likelihood.shape.outcomes * likelihood.shape.classes);
  Paths paths{zero, zero, zero};
  for (Index j = 0; j < points.cols(); ++j) {
    const LatentPass pass = likelihood.latent_pass(points.col(j), Wanted::kPaths);
    likelihood.runner.for_each_range(likelihood.block_count(), 4, [&](Index first, Index last) {
      for_each_path(pass, first, last, [&](Index row, Index column, double mean, double variance) {
        if (j == 0) paths.means(row, column) = mean, paths.variances(row, column) = variance;
        paths.changes(row, column) += std::pow(mean - paths.means(row, column), 2);
      });
    });
  }
  return paths;
}

People describe_people(const Likelihood& likelihood, const Vector& point) {
  if (likelihood.latent) return describe_latent_people(likelihood, point);
  const Shape& shape = likelihood.shape;
  const Index count = likelihood.people();
  const Index pairs = triangle_size(shape.effects);
  Pass pass(shape, *likelihood.cohort, decode(shape, point));
  pass.wants_effects = true;

  People people{Matrix(count, shape.classes), Matrix(count, shape.classes * shape.effects),
                Matrix(count, shape.classes * pairs)};
  likelihood.runner.for_each_range(count, 32 * kLanes, [&](Index begin, Index end) {
    LaneArray sums(pass.sum.total);
    LaneArray scratch(pass.memory.total);
    for (Index first = begin; first < end; first += kLanes) {
      pass.run(first / kLanes, first / kLanes + 1, sums, scratch);
      const Index rows = std::min(kLanes, count - first);
      for (Index k = 0; k < shape.classes; ++k) {
        const auto copy = [&](Matrix& to, Index slot, Index width) {
          to.block(first, k * width, rows, width) =
              as_matrix(scratch).block(0, k * pass.memory.per_class + slot, rows, width);
        };
        copy(people.posterior, pass.memory.mixer + likelihood::kPosterior, 1);
        copy(people.effects, pass.memory.effects, shape.effects);
        copy(people.uncertainty, pass.memory.uncertainty, pairs);
      }
    }
  });
  return people;
}

}  // namespace cogtraj::mixture
