// The parts of a Likelihood that serve scores which are not Gaussian.

#include <algorithm>
#include <cmath>
#include <utility>

#include "likelihood/person_rows.h"
#include "mixture/people.h"

namespace cogtraj::mixture {

namespace {

using likelihood::kBlocksPerTile;

constexpr double kMostNodes = 3000;

}  // namespace

Likelihood Likelihood::exactly(const Vector& point) const {
  Likelihood exact = *this;
  const auto has_intervals = [](const LatentCohort::Block& block) { return block.has_intervals; };
  if (!latent || shape.effects == 0 ||
      std::none_of(latent->blocks.begin(), latent->blocks.end(), has_intervals)) {
    return exact;
  }
  exact.tuning.difference_step = 1e-3;
  exact.accuracy_.tolerance = 3e-3;
  const double size = std::max(1.0, static_cast<double>(cohort->people) / 500);
  // With one random effect, further nodes cost next to nothing.
  const double allowed = (shape.effects == 1 ? 1e-6 : 5e-4) * size;
  double last = 0, change = 0;
  for (const Index per_axis : {5, 7, 10, 14, 20, 28, 40, 56}) {
    if (std::pow(per_axis, shape.effects) > kMostNodes) break;
    const auto coarser = std::exchange(exact.accuracy_.rule,
                                       std::make_shared<GaussHermite>(shape.effects, per_axis));
    const double value = exact.evaluate(point, false).value;
    change = std::abs(value - std::exchange(last, value));
    if (coarser && change < allowed) {
      exact.accuracy_.rule = coarser;
      break;
    }
  }
  exact.accuracy_.reached = change < 0.1 * size;
  return exact;
}

Likelihood Likelihood::with_stand_ins(const Vector& link) const {
  Likelihood result = *this;
  if (link.size() == 0) return result;
  result.cohort = std::make_shared<PackedCohort>(
      pack_cohort(inputs.design, latent->scores.stand_ins(link), shape, inputs.scaling, runner));
  return result;
}

likelihood::Evaluation Likelihood::evaluate_latent(const Vector& point,
                                                   bool with_score_products) const {
  const LatentPass pass(shape, *latent, cohort->events, point, inputs.scaling.outcome, accuracy_);
  likelihood::Evaluation result =
      likelihood::sum_person_rows(cohort->block_count(), shape.size(), with_score_products, runner,
                                  [&](Index first, Index last) { return pass.run(first, last); });
  result.accurate = accuracy_.reached;
  return result;
}

Matrix Likelihood::latent_columns(const Vector& point, Index first, Index count) const {
  const LatentPass pass(shape, *latent, cohort->events, point, inputs.scaling.outcome, accuracy_);
  Matrix result(cohort->people, count);
  runner.for_each_range(cohort->block_count(), kBlocksPerTile, [&](Index begin, Index end) {
    const Index people = std::min(end * kLanes, cohort->people) - begin * kLanes;
    result.middleRows(begin * kLanes, people) = pass.run(begin, end).block(0, first, people, count);
  });
  return result;
}

Expectations Likelihood::describe(const Parameters& parameters) const {
  Expectations expected = expect(parameters);
  if (!latent || shape.classes == 1) return expected;
  const Matrix posterior = describe_people(*this, encode(shape, parameters)).posterior;
  for (Index k = 0; k < shape.classes; ++k) {
    ClassSums& sums = expected.classes[k];
    const double size = posterior.col(k).dot(inputs.design.weights);
    sums.information *= size / sums.size;
    sums.size = size;
    sums.people = posterior.col(k).sum();
  }
  return expected;
}

}  // namespace cogtraj::mixture
