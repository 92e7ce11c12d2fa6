#include "mixture/latent_cohort.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::mixture {

namespace {

// Every visit's working columns, as a block keeps them.
Matrix working_designs(const Inputs& inputs, Index first, Index count) {
  const Design& design = inputs.design;
  const Shape& shape = inputs.shape;
  const Index effects = shape.effects / shape.processes, fixed = design.columns.size();
  Matrix result = Matrix::Ones(count, effects + (shape.common() ? 1 : 0) + fixed);
  result.leftCols(effects) =
      design.span.block(first, 0, count, effects)
          .lazyProduct(inputs.scaling.span_inverse.topLeftCorner(effects, effects));
  result.rightCols(fixed).setZero();
  for (Index j = 0; j < fixed; ++j) {
    result.rightCols(fixed - j).noalias() +=
        design.fixed.col(design.columns[j]).segment(first, count) *
        inputs.scaling.fixed_inverse.row(j).tail(fixed - j);
  }
  return result;
}

void fill_person(const Inputs& inputs, const LatentCohort& cohort, const Matrix& outcomes,
                 Index person, LatentCohort::Block& block) {
  const Design& design = inputs.design;
  const Scaling& scaling = inputs.scaling;
  const Index lane = person % kLanes, first = design.layout.first_row(person);
  const Matrix columns = working_designs(inputs, first, design.layout.visits(person));
  auto to = as_matrix(block.slots).row(lane);
  to[0] = design.weights[person];
  to.segment(1, cohort.first_visit - 1) =
      design.membership.row(person).lazyProduct(scaling.membership_inverse);
  for (Index v = 0; v < columns.rows(); ++v) {
    auto own = to.segment(cohort.first_visit + v * cohort.per_visit, cohort.per_visit);
    if (inputs.shape.serials > 0) own[LatentCohort::kGap] = serial_gap(inputs, person, first + v);
    own.segment(LatentCohort::kDesign, columns.cols()) = columns.row(v);
    block.levels[v][lane] = design.level[first + v];
    for (Index m = 0; m < outcomes.cols(); ++m) {
      if (std::isnan(outcomes(first + v, m))) continue;
      auto score =
          own.segment(cohort.first_score + m * LatentCohort::kPerScore, LatentCohort::kPerScore);
      score[LatentCohort::kPresent] = 1;
      const std::optional<family::Scores>& scores = cohort.scores[m];
      if (!scores) {
        score[LatentCohort::kValue] = outcomes(first + v, m) / scaling.units[m];
        continue;
      }
      const Index code = scores->code(first + v);
      block.codes[m * block.visits + v][lane] = static_cast<int>(code);
      if (scores->is_interval(code)) score[LatentCohort::kInterval] = 1, ++block.intervals[m];
    }
  }
}

}  // namespace

LatentCohort::LatentCohort(const Inputs& inputs, const Matrix& outcomes, TaskRunner& runner)
    : design(inputs.design),
      scores(inputs.shape.outcomes),
      first_visit(1 + inputs.shape.predictors),
      first_score(kDesign + ExpansionLayout(inputs.shape, false).random + design.columns.size()),
      per_visit(first_score + inputs.shape.outcomes * kPerScore),
      blocks(padded(design.layout.people()) / kLanes) {
  for (Index m = 0; m < outcomes.cols(); ++m) {
    const family::Family& family = inputs.scaling.families[m];
    if (family.latent) scores[m].emplace(family, outcomes.col(m));
  }
  runner.for_each(static_cast<Index>(blocks.size()), [&](Index number) {
    const Index first = number * kLanes, visits = design.layout.most_visits(first, kLanes);
    blocks[number] = {visits, LaneArray(first_visit + visits * per_visit),
                      std::vector<Codes>(visits), std::vector<Codes>(visits * outcomes.cols()),
                      std::vector<int>(outcomes.cols())};
    for (Index person = first; person < std::min(first + kLanes, design.layout.people());
         ++person) {
      fill_person(inputs, *this, outcomes, person, blocks[number]);
    }
  });
  for (const Block& block : blocks) {
    for (const int count : block.intervals) has_intervals = has_intervals || count > 0;
  }
}

}  // namespace cogtraj::mixture
