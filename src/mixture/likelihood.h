#pragma once

#include <memory>

#include "mixture/inputs.h"
#include "mixture/pass.h"

namespace cogtraj::mixture {

// One class's sums, totalled over people. SumLayout defines them.
struct ClassSums {
  double size;
  double people;
  double expected_size;  // by the membership model
  Vector score;
  Matrix information;
  // The gradients in the covariance of the random effects, and in each log residual variance.
  Matrix covariance_gradient;
  Vector variance_gradient;
  Vector visits;
};

struct Expectations {
  double log_likelihood;
  std::vector<ClassSums> classes;
};

// The log-likelihood of a model for a cohort, on the working scale.
class Likelihood final : public likelihood::PersonModel {
 public:
  Likelihood(const Inputs& given, const Vector& outcome, TaskRunner& tasks);

  likelihood::Evaluation evaluate(const Vector& point, bool with_score_products) const override;
  Matrix scores(const Vector& point) const override;
  Vector estimates(const Vector& point) const override;
  Flaw flaw(const Vector& point) const override;
  Expectations expect(const Parameters& parameters) const;

  // Without the constraints, unless they are of one class.
  Likelihood with_one_class() const;

  const Inputs& inputs;
  Shape shape;
  std::shared_ptr<const PackedCohort> cohort;
};

}  // namespace cogtraj::mixture
