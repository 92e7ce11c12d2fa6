#pragma once

#include "core/random.h"
#include "membership/count_lattice.h"
#include "membership/workspace.h"

namespace cogtraj::membership {

// A person's likelihood is a polynomial in their weights, with a term for each way to share the
// factors among the profiles. Its Dirichlet expectation is the sum of the terms' moments.
class ExactSum {
 public:
  enum class Wanted { kValue, kGradient };

  ExactSum(Index profiles, Index most_factors, Wanted wanted);

  // Adds the expectation's log to the log likelihood. For kGradient it also sets the shares and
  // adds to the concentration scores. The probabilities are left rescaled.
  void integrate(Workspace& work);

  // After integrate(): a draw, from their posterior, of how many factors each profile has.
  void draw_counts(const Workspace& work, RandomStream& random, LaneArray& counts) const;

 private:
  template <int K>
  void integrate_for(Workspace& work);
  void prepare(Workspace& work);
  // The polynomial's coefficients after so many factors.
  Index layer(Index factors) const { return gradient_ ? layer_starts_[factors] : 0; }

  CountLattice lattice_;
  bool gradient_;
  std::vector<Index> layer_starts_;
  LaneArray coefficients_;
  LaneArray adjoints_;
  // Count by count, for each profile and then for their total: the rising factorial of the
  // concentration, rescaled, and its log's derivative by the log concentration.
  LaneArray rising_;
  LaneArray rising_score_;
  Lanes inverse_total_;
};

}  // namespace cogtraj::membership
