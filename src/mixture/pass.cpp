#include "mixture/pass.h"

namespace cogtraj::mixture {

Pass::Pass(const Shape& model_shape, const PackedCohort& packed, const Parameters& parameters)
    : shape(model_shape),
      cohort(packed),
      sum(shape, cohort),
      memory(shape, cohort, sum),
      coefficients(cohort.origin + cohort.shared_map * parameters.shared),
      means(cohort.span, shape.classes),
      // The spare row gives a model without random effects an address to point to.
      factors(shape.effects * shape.effects + 1, shape.classes),
      precisions(shape.levels, shape.classes),
      log_variances(shape.levels, shape.classes),
      prior(parameters.logits()),
      wants_effects(shape.levels > 1 || cohort.basis > cohort.span) {
  for (Index k = 0; k < shape.classes; ++k) {
    const ClassParameters& one = parameters.classes[k];
    means.col(k).noalias() = cohort.mean_map.lazyProduct(one.mean);
    factors.col(k).head(one.factor.size()) =
        one.scale * VectorView(one.factor.data(), one.factor.size());
    precisions.col(k) = one.variances.cwiseInverse();
    log_variances.col(k) = (kTwoPi * one.variances).array().log();
  }
  if (cohort.events)
    hazards.emplace(cohort.events->scaling, shape.hazards, encode(shape, parameters));
}

}  // namespace cogtraj::mixture
