// The parts of a Likelihood that go visit by visit.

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

Index Likelihood::blocks_per_tile() const {
  constexpr Index kUsualVisits = 10;
  return std::clamp<Index>(kBlocksPerTile * kUsualVisits * people() / inputs.design.layout.rows(),
                           1, kBlocksPerTile);
}

Likelihood Likelihood::closely() const {
  Likelihood close = *this;
  close.tuning.difference_step = 1e-3;
  close.accuracy_.tolerance = 1e-8;
  return close;
}

Likelihood Likelihood::exactly(const Vector& point) const {
  const ExpansionLayout layout(shape, false);
  if (!latent || !latent->has_intervals || layout.effects + shape.serials == 0) return *this;
  const bool together = has_few_effects(shape);
  const Index effects = together ? layout.effects : layout.random;
  Likelihood exact = closely();
  if (shape.serials > 0 || effects > kFewEffects) return exact;
  exact.accuracy_.tolerance = 3e-3;
  const double size = std::max(1.0, static_cast<double>(people()) / 500);
  // With one random effect, further nodes cost next to nothing.
  const double allowed = (effects == 1 ? 1e-6 : 5e-4) * size;
  double last = 0, change = 0;
  for (const Index per_axis : {5, 7, 10, 14, 20, 28, 40, 56}) {
    if (std::pow(per_axis, effects) > kMostNodes) break;
    const auto coarser =
        std::exchange(exact.accuracy_.rule, std::make_shared<GaussHermite>(effects, per_axis));
    const double value = exact.evaluate(point, false).value;
    change = std::abs(value - std::exchange(last, value));
    if (coarser && change < allowed) {
      exact.accuracy_.rule = coarser;
      break;
    }
  }
  exact.accuracy_.reached = change < 0.1 * size;
  if (together) return exact;
  // With many effects quadrature is slow, and is kept only if it makes a difference.
  Likelihood quick = closely();
  quick.accuracy_.correction = last - quick.evaluate(point, false).value;
  const double correction = std::abs(quick.accuracy_.correction);
  if (correction < 0.01 * std::sqrt(people())) return quick;
  // The maximum moves by more standard errors as a cohort grows, but their size is no more in
  // error.
  if (correction < 1e-3 * static_cast<double>(people()))
    exact.propagated_ = std::make_shared<const Likelihood>(quick);
  return exact;
}

Likelihood Likelihood::with_stand_ins(const Vector& link) const {
  Likelihood result = *this;
  if (!latent || !shape.packs() || (cohort && link.size() == 0)) return result;
  result.cohort = std::make_shared<PackedCohort>(
      pack_cohort(inputs.design, latent->scores[0].value().stand_ins(link), shape, inputs.scaling,
                  events, runner));
  return result;
}

LatentPass Likelihood::latent_pass(const Vector& point, Wanted wanted) const {
  return {shape, inputs.scaling, *latent, events.get(), point, accuracy_, wanted};
}

likelihood::Evaluation Likelihood::evaluate_latent(const Vector& point,
                                                   bool with_score_products) const {
  const LatentPass pass = latent_pass(point, Wanted::kNothing);
  likelihood::Evaluation result = likelihood::sum_person_rows(
      block_count(), blocks_per_tile(), shape.size(), with_score_products, runner,
      [&](Index first, Index last) { return pass.run(first, last); });
  result.value += accuracy_.correction;
  result.accurate = accuracy_.reached;
  return result;
}

Matrix Likelihood::latent_columns(const LatentPass& pass, Index first, Index count) const {
  Matrix result(people(), count);
  runner.for_each_range(block_count(), blocks_per_tile(), [&](Index begin, Index end) {
    const Index rows = std::min(end * kLanes, people()) - begin * kLanes;
    result.middleRows(begin * kLanes, rows) = pass.run(begin, end).block(0, first, rows, count);
  });
  return result;
}

Expectations Likelihood::describe(const Parameters& parameters) const {
  Expectations expected = expect(parameters);
  if (!latent || !cohort || shape.classes == 1) return expected;
  const Matrix posterior = describe_people(*this, encode(shape, parameters)).posterior;
  for (Index k = 0; k < shape.classes; ++k) {
    ClassSums& sums = expected.classes[k];
    const double size = posterior.col(k).dot(inputs.design.weights);
    sums.information *= size / sums.size;
    sums.effect_information *= size / sums.size;
    sums.size = size;
    sums.people = posterior.col(k).sum();
  }
  return expected;
}

}  // namespace cogtraj::mixture
