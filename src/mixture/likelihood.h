#pragma once

#include <memory>

#include "mixture/latent_pass.h"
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
  // The same, with class sizes from the scores themselves where they have stand-ins.
  Expectations describe(const Parameters& parameters) const;

  // Without the constraints, unless they are of one class.
  Likelihood with_one_class() const;
  // With the random effects of intervals integrated by quadrature, on as few nodes as give the
  // value at `point` that more would.
  Likelihood exactly(const Vector& point) const;
  // With the stand-ins that this link gives.
  Likelihood with_stand_ins(const Vector& link) const;
  // The columns of a latent pass from `first` on, with a row per person.
  Matrix latent_columns(const Vector& point, Index first, Index count) const;

  const Inputs& inputs;
  Shape shape;
  // For scores that are not Gaussian, this holds stand-ins, which serve starts alone.
  std::shared_ptr<const PackedCohort> cohort;
  std::shared_ptr<const LatentCohort> latent;

 private:
  likelihood::Evaluation evaluate_latent(const Vector& point, bool with_score_products) const;

  Accuracy accuracy_;
};

}  // namespace cogtraj::mixture
