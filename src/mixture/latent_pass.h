#pragma once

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
};

// One pass over the people of a latent cohort, at one point.
class LatentPass {
 public:
  LatentPass(const Shape& shape, const LatentCohort& cohort,
             const std::optional<PackedEvents>& events, const Vector& point, double unit,
             const Accuracy& accuracy);

  // The columns of a result: each coordinate's score and the log-likelihood, both weighted; and for
  // each class its probability, and the mean and packed covariance of the working random effects.
  Index value_column() const { return shape_.size(); }
  Index class_column(Index k) const {
    return value_column() + 1 + k * (1 + shape_.effects + triangle_size(shape_.effects));
  }

  // A row for each lane of these blocks.
  Matrix run(Index first, Index last) const;

 private:
  template <class P, int Q>
  friend class LatentKernel;

  const Shape& shape_;
  const LatentCohort& cohort_;
  const Parameters parameters_;
  const likelihood::ClassPrior prior_;
  const family::Limits limits_;
  const Accuracy& accuracy_;
  // Of the residual variances in their coordinates, with a column for each class.
  Matrix variance_slopes_;
  const survival::Episodes* episodes_;
  std::optional<survival::HazardPoint> hazards_;
};

}  // namespace cogtraj::mixture
