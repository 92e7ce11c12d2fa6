#include "mixture/bias.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "mixture/search.h"
#include "mixture/simulate.h"

namespace cogtraj::mixture {

namespace {

// Their median is within a fifth of a standard error, on average.
constexpr Index kCohorts = 49;

// Of the many points that give one model, that whose factors have no negative pivot and whose
// scales have a mean square of one.
Vector standard_form(const Shape& shape, const Vector& point) {
  Parameters parameters = decode(shape, point);
  const Index scales = shape.scales;
  const double size =
      scales > 0 ? point.segment(shape.at[0].scale, scales).norm() / std::sqrt(scales) : 1;
  for (ClassParameters& one : parameters.classes) {
    if (size > 0) one.scale /= size;
    for (Index j = 0; j < shape.effects; ++j) {
      one.factor.col(j) *= std::copysign(size, one.factor(j, j));
    }
  }
  return encode(shape, parameters);
}

std::optional<Vector> estimate_again(const Inputs& model, const Vector& truth, RandomStream random,
                                     TaskRunner& runner) {
  const Solution found = refit({model, simulate_outcome(model, truth, random), runner}, truth);
  if (found.flaw != Flaw::kNone) return std::nullopt;
  return standard_form(model.shape, found.point);
}

}  // namespace

Vector remove_bias(const Inputs& model, const Vector& point, const RandomStream& random,
                   TaskRunner& runner) {
  const Shape& shape = model.shape;
  if (shape.effects == 0) return point;
  Vector corrected = standard_form(shape, point);
  std::vector<std::optional<Vector>> estimates(kCohorts);
  runner.for_each(kCohorts, [&](Index draw) {
    estimates[draw] = estimate_again(model, corrected, random.child(draw), runner);
  });

  for (Index j = 0; j < shape.size(); ++j) {
    if (shape.table.rows[j].block != "covariance") continue;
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
