#include "mixture/latent_cohort.h"

#include <algorithm>

namespace cogtraj::mixture {

LatentCohort::LatentCohort(const Inputs& inputs, const Vector& outcome, TaskRunner& runner)
    : design(inputs.design),
      scores(inputs.scaling.family.value(), outcome),
      first_visit(1 + inputs.shape.predictors),
      per_visit(kDesign + design.columns.size() + inputs.shape.effects),
      blocks(padded(design.layout.people()) / kLanes) {
  const Scaling& scaling = inputs.scaling;
  const Index effects = inputs.shape.effects;
  runner.for_each(static_cast<Index>(blocks.size()), [&](Index number) {
    Block& block = blocks[number];
    block.visits = design.layout.most_visits(number * kLanes, kLanes);
    block.slots.resize(first_visit + block.visits * per_visit);
    Eigen::RowVectorXd fixed(design.columns.size());
    for (Index lane = 0; lane < std::min(kLanes, design.layout.people() - number * kLanes);
         ++lane) {
      const Index person = number * kLanes + lane;
      auto to = as_matrix(block.slots).row(lane);
      to[0] = design.weights[person];
      to.segment(1, first_visit - 1) =
          design.membership.row(person).lazyProduct(scaling.membership_inverse);
      for (Index visit = 0; visit < design.layout.visits(person); ++visit) {
        const Index row = design.layout.first_row(person) + visit;
        for (Index j = 0; j < fixed.size(); ++j) fixed[j] = design.fixed(row, design.columns[j]);
        auto own = to.segment(first_visit + visit * per_visit, per_visit);
        own[kPresent] = 1;
        own[kInterval] = scores.is_interval(scores.code(row)) ? 1 : 0;
        own[kOffset] = fixed.dot(scaling.least_squares) / scaling.outcome;
        own.segment(kDesign, fixed.size()) = fixed.lazyProduct(scaling.fixed_inverse);
        own.tail(effects) = design.span.row(row).head(effects).lazyProduct(
            scaling.span_inverse.topLeftCorner(effects, effects));
        block.has_intervals = block.has_intervals || own[kInterval] > 0;
      }
    }
  });
}

}  // namespace cogtraj::mixture
