#pragma once

#include <functional>
#include <memory>

#include "mixture/latent_pass.h"
#include "mixture/pass.h"

namespace cogtraj::mixture {

// One class's sums over people, who count by their weights and their probabilities of it.
struct ClassSums {
  double size;
  double people;         // without the weights
  double expected_size;  // by the membership model
  // In the class's coefficients.
  Vector score;
  Matrix information;
  // The information in the random effects. Only for a shape that packs.
  Matrix effect_information;
  // The expected sum of squares of the standard effects, less what their prior gives.
  Matrix excess_scatter;
  // By level: the gradient in the log residual variance, and the number of scores.
  Vector variance_gradient;
  Vector visits;
};

// How one person's scores pull on a single class's coefficients, and how unusual they are.
struct PersonTerms {
  Vector score;
  Matrix information;
  double distance;
};

struct Expectations {
  double log_likelihood;
  std::vector<ClassSums> classes;
};

// The log-likelihood of a model for a cohort, on the working scale.
class Likelihood final : public likelihood::PersonModel {
 public:
  Likelihood(const Inputs& given, const Matrix& outcomes, TaskRunner& tasks);

  likelihood::Evaluation evaluate(const Vector& point, bool with_score_products) const override;
  Matrix scores(const Vector& point) const override;
  Vector estimates(const Vector& point) const override;
  Flaw flaw(const Vector& point) const override;
  const PersonModel& for_curvature() const override { return propagated_ ? *propagated_ : *this; }
  Expectations expect(const Parameters& parameters) const;
  // The same, with class sizes from the scores themselves where they have stand-ins.
  Expectations describe(const Parameters& parameters) const;

  // A function of the person, at a point of one class.
  std::function<PersonTerms(Index)> person_terms(const Vector& point) const;

  // Adds a constraint on one coordinate.
  void hold(Index coordinate, double value);
  // Without the user's constraints, unless they are of one class.
  Likelihood with_one_class() const;
  // With the factors of intervals matched to rounding error.
  Likelihood closely() const;
  // The same or, where the shape allows, with the random effects of intervals integrated by
  // quadrature, on as few nodes as give the value at `point` that more would.
  Likelihood exactly(const Vector& point) const;
  // With the stand-ins that this link gives.
  Likelihood with_stand_ins(const Vector& link) const;
  LatentPass latent_pass(const Vector& point, Wanted wanted) const;
  // So many columns of a latent pass from `first` on, with a row per person.
  Matrix latent_columns(const LatentPass& pass, Index first, Index count) const;

  Index people() const { return inputs.design.layout.people(); }
  Index block_count() const { return padded(people()) / kLanes; }

  const Inputs& inputs;
  Shape shape;
  std::shared_ptr<const PackedEvents> events;
  // Null unless the shape packs. For scores that are not Gaussian it holds stand-ins, for starts.
  std::shared_ptr<const PackedCohort> cohort;
  // Null if the packed cohort gives the likelihood.
  std::shared_ptr<const LatentCohort> latent;

 private:
  // Fewer where people have many visits, so that a small cohort still fills the threads.
  Index blocks_per_tile() const;
  likelihood::Evaluation evaluate_latent(const Vector& point, bool with_score_products) const;
  Expectations expect_latent(const Parameters& parameters) const;
  std::function<PersonTerms(Index)> latent_person_terms(const Vector& point) const;

  Accuracy accuracy_;
  // The same without quadrature, where that gives the curvature well enough.
  std::shared_ptr<const Likelihood> propagated_;
};

}  // namespace cogtraj::mixture
