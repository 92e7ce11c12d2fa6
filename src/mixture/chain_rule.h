#pragma once

#include <vector>

#include "mixture/pass.h"

namespace cogtraj::mixture {

// The linear map from the sums of a pass to the gradient at a point.
class ChainRule {
 public:
  ChainRule(const Pass& pass, const Parameters& parameters, const Vector& point);

  // Adds the gradient of each lane of `sums` to kLanes adjacent rows of `scores`.
  void apply(const LaneArray& sums, Matrix& scores, Index first_row) const;

 private:
  struct Link {
    Index coordinate;
    Index sum;
    double weight;
  };

  void link_class(Index k, const ClassParameters& one, const Vector& point);
  // Links a coordinate whose effect on class k's covariance has this entry, above and below.
  void link_covariance(Index coordinate, Index k, Index row, Index column, double change);

  const Pass& pass_;
  std::vector<Link> links_;
};

}  // namespace cogtraj::mixture
