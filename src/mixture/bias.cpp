#include "mixture/bias.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "mixture/simulate.h"

namespace cogtraj::mixture {

namespace {

// Their median is within a fifth of a standard error, on average.
constexpr Index kCohorts = 49;

// Of the many points that give one model, that whose factors have no negative pivot and whose
// scales have a mean square of one.
Vector standard_form(const Shape& shape, const Vector& point) {
  Parameters parameters = decode(shape, point);
  const Index scales = shape.scales();
  const double size =
      scales > 0 ? point.segment(shape.scale_at(0), scales).norm() / std::sqrt(scales) : 1;
  for (ClassParameters& one : parameters.classes) {
    if (size > 0) one.scale /= size;
    for (Index j = 0; j < shape.effects; ++j) {
      one.factor.col(j) *= std::copysign(size, one.factor(j, j));
    }
  }
  return encode(shape, parameters);
}

std::optional<Vector> estimate_again(const Candidate& model, const Vector& truth,
                                     RandomStream random, TaskRunner& runner) {
  const Vector drawn = simulate_outcome(model.design, model.shape, model.scaling, truth, random);
  const PackedCohort cohort =
      pack_cohort(model.design, {drawn.data(), drawn.size()}, model.shape, model.scaling, runner);
  const Solution found = refit({model.shape, cohort, runner}, model.plan, truth);
  if (found.flaw != Flaw::kNone) return std::nullopt;
  return standard_form(model.shape, found.point);
}

}  // namespace

Vector remove_bias(const Candidate& model, const Vector& point, const RandomStream& random,
                   TaskRunner& runner) {
  const Shape& shape = model.shape;
  if (shape.effects == 0) return point;
  Vector corrected = standard_form(shape, point);
  std::vector<std::optional<Vector>> estimates(kCohorts);
  runner.for_each(kCohorts, [&](Index draw) {
    estimates[draw] = estimate_again(model, corrected, random.child(draw), runner);
  });

  for (Index j = shape.factor_at(0); j < shape.scale_at(0); ++j) {
    std::vector<double> values;
    for (const std::optional<Vector>& estimate : estimates) {
      if (estimate) values.push_back((*estimate)[j]);
    }
    if (values.empty()) return point;
    std::sort(values.begin(), values.end());
    corrected[j] += corrected[j] - values[values.size() / 2];
  }
  Parameters parameters = decode(shape, corrected);
  for (ClassParameters& one : parameters.classes) {
    one.factor.diagonal() = one.factor.diagonal().cwiseMax(0);
  }
  return encode(shape, parameters);
}

}  // namespace cogtraj::mixture
