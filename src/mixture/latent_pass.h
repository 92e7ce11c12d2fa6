#pragma once

#include <cstdint>
#include <memory>

#include "core/gauss_hermite.h"
#include "likelihood/classes.h"
#include "mixture/latent_cohort.h"
#include "mixture/packed_cohort.h"

namespace cogtraj::mixture {

// How the random effects are integrated, for people who have intervals.
struct Accuracy {
  // Propagation ends with a sweep that changes no moment by more than `tolerance`, which leaves a
  // far smaller error.
  double tolerance = 1e-2;
  // With a rule, quadrature then removes what error is left.
  std::shared_ptr<const GaussHermite> rule;
  // False if even the finest rule may be out by a tenth in log-likelihood, for 500 people.
  bool reached = true;
  // What quadrature adds to the log-likelihood, where it would hardly move the maximum.
  double correction = 0;
};

// What a pass gives for each class, after its probability.
enum class Wanted : std::uint8_t {
  kNothing,
  // The mean of each outcome's working random effects and, if the shape packs, their covariance.
  kEffects,
  // The gradient in its expansion, and the information in the outcomes' class-specific columns.
  kSums,
  // For each outcome, the mean and the variance of the path at each visit.
  kPaths,
};

// One pass over the people of a latent cohort, at one point.
struct LatentPass {
  LatentPass(const Shape& model_shape, const Scaling& model_scaling, const LatentCohort& visits,
             const PackedEvents* events, const Vector& point, const Accuracy& needed,
             Wanted output);

  // The columns of a result: each coordinate's score and the log-likelihood, both weighted; and
  // then those of each class, which are not. Symmetric matrices are packed.
  Index value_column() const { return shape.size(); }
  Index class_column(Index k, Index most_visits = 0) const;
  Index most_visits(Index first, Index last) const {
    return cohort.design.layout.most_visits(first * kLanes, (last - first) * kLanes);
  }

  // A row for each lane of these blocks.
  Matrix run(Index first, Index last) const;

  const Shape& shape;
  const Scaling& scaling;
  const LatentCohort& cohort;
  const Accuracy& accuracy;
  const Wanted wanted;
  const ExpandedModel model;
  const likelihood::ClassPrior prior;
  const Vector log_units;
  // Empty for a Gaussian outcome.
  std::vector<family::Limits> limits;
  const survival::Episodes* episodes;
  std::optional<survival::HazardPoint> hazards;
};

// Whether all of a panel's effects are integrated by quadrature together.
bool has_few_effects(const Shape& shape);

}  // namespace cogtraj::mixture
