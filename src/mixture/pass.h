#pragma once

#include "likelihood/classes.h"
#include "mixture/packed_cohort.h"
#include "mixture/parameters.h"

// One pass over people at given parameters. It gives the log-likelihood and the sums from which
// both the gradient and an EM step follow. Below, U is a person's span, r their residual from a
// class's mean, and V their covariance in that class.

namespace cogtraj::mixture {

// Positions among the sums. A class's sums are weighted by its posterior probabilities.
struct SumLayout {
  SumLayout(const Shape& shape, const PackedCohort& cohort)
      : square(cohort.span),
        information(square + triangle_size(shape.effects)),
        size(information + triangle_size(cohort.span)),
        people(size + 1),
        logits(people + 1),
        excess(logits + shape.predictors),
        visits(excess + shape.levels),
        per_class(visits + shape.levels),
        first_class(kMultipliers + cohort.origin.size()),
        hazards(first_class + shape.classes * per_class),
        total(hazards + (cohort.events ? shape.classes * cohort.events->scaling.form.size() : 0)) {}

  static constexpr Index kLogLikelihood = 0;
  static constexpr Index kMultipliers = 1;  // the gradient in their coefficients

  // Within a class, after the score U' V^-1 r:
  Index square;       // its outer product, over the random effects
  Index information;  // U' V^-1 U
  Index size;         // one
  Index people;       // the same, without sampling weights
  Index logits;       // the gradient in the membership coefficients
  // By level, twice the gradient in the log residual variance. With one level it is cheaper to take
  // this in the log of a multiplier of all of V, and remove the random effects' part from the sum.
  Index excess;
  Index visits;

  Index per_class;
  Index first_class;
  Index hazards;  // the gradient in the parameters of each class's
  Index total;

  Index of_class(Index k) const { return first_class + k * per_class; }
};

// Positions in the working memory of a pass, which afterwards describes its last block.
struct ScratchLayout {
  ScratchLayout(const Shape& shape, const PackedCohort& cohort, const SumLayout& sums)
      : mixer(sums.size),
        effects(mixer + likelihood::kMixerSlots),
        uncertainty(effects + shape.effects),
        excess(uncertainty + triangle_size(shape.effects)),
        per_class(excess + shape.levels),
        per_segment(1 + cohort.span + cohort.basis),
        first_segment(shape.classes * per_class),
        first_basis(first_segment + shape.levels * per_segment),
        events(first_basis + cohort.basis),
        total(events + (cohort.events ? survival::ClassEvents::memory_size(cohort.events->episodes,
                                                                           shape.classes)
                                      : 0)) {}

  // Within a class, after the unweighted terms of its score, square and information:
  Index mixer;
  Index effects;      // the mean of the random effects, given the class and the person's visits
  Index uncertainty;  // and their covariance
  Index excess;       // by segment
  Index per_class;

  // A segment holds e'e, U'e and e, for the residual e from the shared coefficients.
  Index per_segment;
  Index first_segment;
  Index first_basis;
  Index events;
  Index total;
};

struct Pass {
  Pass(const Shape& model_shape, const PackedCohort& packed, const Parameters& parameters);

  // Adds the blocks from `first` to before `last` into `sums`.
  void run(Index first, Index last, LaneArray& sums, LaneArray& scratch) const;

  const Shape& shape;
  const PackedCohort& cohort;
  const SumLayout sum;
  const ScratchLayout memory;

  Vector coefficients;
  // One column a class.
  Matrix means, factors, precisions, log_variances;
  likelihood::ClassPrior prior;
  std::optional<survival::HazardPoint> hazards;

  bool wants_shared_gradient = true;
  bool wants_effects;
};

}  // namespace cogtraj::mixture
