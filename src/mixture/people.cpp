#include "mixture/people.h"

#include <algorithm>

namespace cogtraj::mixture {

People describe_people(const Likelihood& likelihood, const Vector& point) {
  const Shape& shape = likelihood.shape;
  const Index count = likelihood.cohort->people;
  const Index pairs = triangle_size(shape.effects);
  Pass pass(shape, *likelihood.cohort, decode(shape, point));
  pass.wants_effects = true;

  People people{Matrix(count, shape.classes), Matrix(count, shape.classes * shape.effects),
                Matrix(count, shape.classes * pairs)};
  if (likelihood.latent) {
    const Index width = 1 + shape.effects + pairs;
    const Matrix all = likelihood.latent_columns(point, shape.size() + 1, shape.classes * width);
    for (Index k = 0; k < shape.classes; ++k) {
      people.posterior.col(k) = all.col(k * width);
      people.effects.middleCols(k * shape.effects, shape.effects) =
          all.middleCols(k * width + 1, shape.effects);
      people.uncertainty.middleCols(k * pairs, pairs) =
          all.middleCols((k + 1) * width - pairs, pairs);
    }
    return people;
  }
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
