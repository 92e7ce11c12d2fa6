#include "mixture/starts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixture/em.h"

namespace cogtraj::mixture {

void leave_boundaries(const Shape& shape, Parameters& parameters) {
  double largest_scale = 0;
  double noise = 0;
  for (const ClassParameters& one : parameters.classes) {
    largest_scale = std::max(largest_scale, std::abs(one.scale));
    noise += one.variances.mean() / static_cast<double>(parameters.class_count());
  }
  const auto lift = [&](double sd) {
    return std::copysign(std::max(std::abs(sd), 0.05 * std::sqrt(noise)), sd);
  };
  parameters.specific_sds = parameters.specific_sds.unaryExpr(lift);
  parameters.serial_sds = parameters.serial_sds.unaryExpr(lift);
  for (ClassParameters& one : parameters.classes) {
    one.factor *= largest_scale;
    one.scale = std::max(std::abs(one.scale) / largest_scale, 0.1);
    one.factor.diagonal() = one.factor.diagonal().unaryExpr(lift);
    one.variances = one.variances.cwiseMax(0.01 * one.variances.mean());
    shape.hazards.leave_boundaries(one.baselines);
  }
}

StartMaker::StartMaker(const Likelihood& likelihood, const Vector& one_class_point)
    : shape_(likelihood.shape),
      one_class_(likelihood.with_one_class()),
      single_(decode(one_class_.shape, one_class_point)),
      person_terms_(one_class_.person_terms(one_class_point)) {}

Vector StartMaker::deviation(Index candidates, RandomStream& random) const {
  if (shape_.own == 0) return {};
  PersonTerms furthest{};
  for (Index candidate = 0; candidate < candidates; ++candidate) {
    PersonTerms terms = person_terms_(random.below(one_class_.people()));
    if (candidate == 0 || terms.distance > furthest.distance) furthest = std::move(terms);
  }
  return mean_change(furthest.score, furthest.information, kPersonRidge);
}

void StartMaker::scatter_variances(ClassParameters& one, RandomStream& random) const {
  if (shape_.residuals > 1) one.variances *= std::exp(0.7 * random.normal());
  if (shape_.scales > 0) one.scale *= std::exp(0.5 * random.normal());
  if (shape_.factors > 1) one.factor *= std::exp(0.5 * random.normal());
}

Parameters StartMaker::fresh(RandomStream& random) const {
  Parameters result = single_;
  result.classes[0].factor *= 0.4 + 0.6 * random.uniform();
  result.classes.assign(shape_.classes, ClassParameters(result.classes[0]));
  leave_boundaries(shape_, result);
  for (ClassParameters& one : result.classes) {
    const Index candidates = random.uniform() < 0.7 ? 1 : Index{4} << random.below(3);
    one.mean += deviation(candidates, random);
    scatter_variances(one, random);
  }
  return result;
}

void StartMaker::add_class(Parameters& parameters, Move move, RandomStream& random) const {
  ClassParameters& parent = parameters.classes[random.below(parameters.class_count())];
  ClassParameters child = parent;
  if (move != Move::kSplit) child.baselines = single_.classes[0].baselines;
  if (move == Move::kSplit) {
    const Vector step = 0.5 * random.uniform() * deviation(1, random);
    parent.mean -= step;
    child.mean += step;
    child.logits[0] = parent.logits[0] -= std::log(2.0);
  } else if (move == Move::kTight) {
    child.mean = single_.classes[0].mean + deviation(Index{1} << random.below(3), random);
    child.logits[0] -= 2 + 2 * random.uniform();
    if (shape_.residuals > 1) child.variances *= 0.3;
    if (shape_.scales > 0) child.scale *= 0.3;
    if (shape_.factors > 1) child.factor *= 0.3;
  } else {
    child.mean = single_.classes[0].mean + deviation(Index{1} << random.below(6), random);
    child.logits[0] -= 1 + 2 * random.uniform();
  }
  scatter_variances(child, random);
  parameters.classes.push_back(child);
}

Parameters StartMaker::vary(Parameters base, Move move, RandomStream& random) const {
  if (base.class_count() == shape_.classes) {
    base.classes.erase(base.classes.begin() + random.below(shape_.classes));
  }
  leave_boundaries(shape_, base);
  while (base.class_count() < shape_.classes) add_class(base, move, random);
  return base;
}

}  // namespace cogtraj::mixture
