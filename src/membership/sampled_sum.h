#pragma once

#include "core/random.h"
#include "membership/workspace.h"

namespace cogtraj::membership {

// The integral over a block's weights by importance sampling, for series too long to sum exactly.
//
// The same points serve every draw of the parameters. Each comes from a Dirichlet distribution of
// its own, and is weighed against the mixture of them all.
class SampledSum {
 public:
  static constexpr Index kPoints = 512;

  explicit SampledSum(Index profiles)
      : profiles_(profiles), log_proposal_(kPoints), heights_(kPoints), shares_(kPoints) {}

  // Adds a point, given the concentrations and some draw of the factors' counts by profile.
  void add_point(const Workspace& work, const LaneArray& counts, RandomStream& random);
  // Adds to the log likelihood, once there are kPoints.
  void integrate(Workspace& work);
  // The Monte Carlo error of a person's mean log likelihood over the calls so far.
  double error(Index lane) const;

 private:
  // The log Dirichlet density at each point, into `heights_`.
  void weigh_points(const Lanes* concentrations);

  Index profiles_;
  // By profile within point.
  LaneArray shapes_, weights_, log_weights_;
  // By point. The shares of the integral are summed over the calls.
  LaneArray log_proposal_, heights_, shares_;
};

}  // namespace cogtraj::membership
