#include "mixture/likelihood.h"

#include <algorithm>
#include <cmath>

#include "core/cross_product.h"
#include "likelihood/person_rows.h"
#include "mixture/chain_rule.h"

namespace cogtraj::mixture {

namespace {

// A fixed size, so that sums do not depend on the number of threads.
constexpr Index kBlocksPerTask = 256;
using likelihood::kBlocksPerTile;

LaneArray run_pass(const Likelihood& likelihood, const Pass& pass) {
  return likelihood.runner.sum_ranges(likelihood.cohort->block_count(), kBlocksPerTask,
                                      [&](Index first, Index last) {
                                        LaneArray sums(pass.sum.total);
                                        LaneArray scratch(pass.memory.total);
                                        pass.run(first, last, sums, scratch);
                                        return sums;
                                      });
}

Matrix score_blocks(const Pass& pass, const ChainRule& chain, Index first, Index last) {
  Matrix scores = Matrix::Zero((last - first) * kLanes, pass.shape.size());
  LaneArray sums(pass.sum.total);
  LaneArray scratch(pass.memory.total);
  for (Index block = first; block < last; ++block) {
    as_matrix(sums).setZero();
    pass.run(block, block + 1, sums, scratch);
    chain.apply(sums, scores, (block - first) * kLanes);
  }
  return scores;
}

ClassSums read_class(const Pass& pass, const ClassParameters& one, const Vector& totals) {
  const SumLayout& at = pass.sum;
  const Index effects = pass.shape.effects;
  const Index span = pass.cohort.span;
  ClassSums sums;
  sums.size = totals[at.size];
  sums.people = totals[at.people];
  sums.expected_size = sums.size - totals[at.logits];
  const Matrix& map = pass.cohort.mean_map;
  const Matrix information =
      unpack_symmetric(totals.segment(at.information, triangle_size(span)), span);
  sums.score = map.transpose().lazyProduct(totals.head(span));
  sums.information = map.transpose() * information * map;
  sums.effect_information = information.topLeftCorner(effects, effects);
  const Matrix covariance_gradient =
      0.5 * (unpack_symmetric(totals.segment(at.square, triangle_size(effects)), effects) -
             sums.effect_information);
  sums.excess_scatter =
      2 * one.scale * one.scale *
      one.factor.transpose().lazyProduct(covariance_gradient.lazyProduct(one.factor));
  sums.variance_gradient = 0.5 * totals.segment(at.excess, pass.shape.levels);
  if (pass.shape.levels == 1) {
    sums.variance_gradient[0] -= covariance_gradient.cwiseProduct(one.covariance()).sum();
  }
  sums.visits = totals.segment(at.visits, pass.shape.levels);
  return sums;
}

Matrix score_products(const Pass& pass, const ChainRule& chain, TaskRunner& runner) {
  const Index blocks = pass.cohort.block_count();
  // Each task holds a whole matrix, so a large cohort gets larger tasks.
  const Matrix lower = runner.sum_ranges(
      blocks, std::max(kBlocksPerTask, blocks / 16), [&](Index first, Index last) {
        Matrix total = Matrix::Zero(pass.shape.size(), pass.shape.size());
        for (Index tile = first; tile < last; tile += kBlocksPerTile) {
          runner.checkpoint();
          add_cross_product(score_blocks(pass, chain, tile, std::min(tile + kBlocksPerTile, last)),
                            total);
        }
        return total;
      });
  return lower.selfadjointView<Eigen::Lower>();
}

likelihood::Tuning tune(const Inputs& inputs) {
  // Propagation leaves a small error in each person's value, and those errors add up.
  const auto people = static_cast<double>(inputs.design.layout.people());
  const double noise = inputs.scaling.has_latent_scores() ? std::max(0.01, 1e-5 * people) : 0;
  return {60 + static_cast<int>(inputs.shape.size()), 0, 0.01, 1, 2, 1e-4, true, noise};
}

}  // namespace

Likelihood::Likelihood(const Inputs& given, const Matrix& outcomes, TaskRunner& tasks)
    : PersonModel(given.constraints, tune(given), tasks), inputs(given), shape(given.shape) {
  const Scaling& scaling = given.scaling;
  if (given.design.follow_up && scaling.hazards) {
    events = std::make_shared<PackedEvents>(
        PackedEvents{*scaling.hazards, {scaling.hazards->form, *given.design.follow_up}});
  }
  if (scaling.has_latent_scores() || !shape.packs()) {
    latent = std::make_shared<LatentCohort>(given, outcomes, tasks);
    cohort = with_stand_ins(scaling.families[0].start).cohort;
  } else {
    cohort = std::make_shared<PackedCohort>(
        pack_cohort(given.design, outcomes.col(0), shape, scaling, events, tasks));
  }
}

Likelihood Likelihood::with_one_class() const {
  Likelihood single = *this;
  single.shape = shape.with_classes(1);
  if (shape.classes == 1) return single;
  single.constraints = {};
  // A yes or no has no unit but its residual variance.
  for (Index m = 0; m < shape.outcomes; ++m) {
    if (inputs.scaling.families[m].values.size() != 2) continue;
    single.hold(single.shape.at[0].residual + m * shape.levels / shape.outcomes,
                residual_coordinate(std::pow(inputs.scaling.units[m], -2)));
  }
  return single;
}

void Likelihood::hold(Index coordinate, double value) {
  auto& [equations, targets, nonlinear] = constraints;
  equations.conservativeResize(targets.size() + 1, shape.size());
  equations.bottomRows(1) = Vector::Unit(shape.size(), coordinate).transpose();
  targets.conservativeResize(equations.rows());
  targets.tail(1).fill(value);
}

likelihood::Evaluation Likelihood::evaluate(const Vector& point, bool with_score_products) const {
  if (latent) return evaluate_latent(point, with_score_products);
  const Parameters parameters = decode(shape, point);
  const Pass pass(shape, *cohort, parameters);
  const ChainRule chain(pass, parameters, point);
  LaneArray sums = run_pass(*this, pass);
  Matrix by_lane = Matrix::Zero(kLanes, shape.size());
  chain.apply(sums, by_lane, 0);
  return {total(sums[SumLayout::kLogLikelihood]), by_lane.colwise().sum(),
          with_score_products ? score_products(pass, chain, runner) : Matrix()};
}

Vector Likelihood::estimates(const Vector& point) const {
  return to_estimates(shape, inputs.scaling, point);
}

Expectations Likelihood::expect(const Parameters& parameters) const {
  if (!cohort) return expect_latent(parameters);
  Pass pass(shape, *cohort, parameters);
  pass.wants_shared_gradient = false;
  pass.wants_effects = shape.levels > 1;
  LaneArray sums = run_pass(*this, pass);
  const Vector totals = as_matrix(sums).colwise().sum();
  Expectations result{totals[SumLayout::kLogLikelihood], {}};
  result.classes.reserve(shape.classes);
  for (Index k = 0; k < shape.classes; ++k) {
    result.classes.push_back(read_class(pass, parameters.classes[k],
                                        totals.segment(pass.sum.of_class(k), pass.sum.per_class)));
  }
  return result;
}

std::function<PersonTerms(Index)> Likelihood::person_terms(const Vector& point) const {
  if (!cohort) return latent_person_terms(point);
  const auto pass = std::make_shared<const Pass>(shape, *cohort, decode(shape, point));
  return [pass](Index person) {
    LaneArray sums(pass->sum.total);
    LaneArray scratch(pass->memory.total);
    pass->run(person / kLanes, person / kLanes + 1, sums, scratch);
    const Vector lane = as_matrix(scratch).row(person % kLanes);
    const Matrix& map = pass->cohort.mean_map;
    const Index span = pass->cohort.span;
    const Matrix information =
        unpack_symmetric(lane.segment(pass->sum.information, triangle_size(span)), span);
    return PersonTerms{map.transpose().lazyProduct(lane.head(span)),
                       map.transpose() * information * map, lane[pass->memory.excess]};
  };
}

Matrix Likelihood::scores(const Vector& point) const {
  if (latent) return latent_columns(latent_pass(point, Wanted::kNothing), 0, shape.size());
  const Parameters parameters = decode(shape, point);
  const Pass pass(shape, *cohort, parameters);
  const ChainRule chain(pass, parameters, point);
  Matrix result(cohort->people, shape.size());
  runner.for_each_range(cohort->block_count(), kBlocksPerTile, [&](Index first, Index last) {
    const Index people = std::min(last * kLanes, cohort->people) - first * kLanes;
    result.middleRows(first * kLanes, people) =
        score_blocks(pass, chain, first, last).topRows(people);
  });
  return result;
}

}  // namespace cogtraj::mixture
