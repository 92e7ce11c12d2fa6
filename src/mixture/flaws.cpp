// Why a maximum is not a proper solution.

#include <algorithm>
#include <cmath>
#include <limits>

#include "mixture/likelihood.h"

namespace cogtraj::mixture {

namespace {

bool has_collapsed(const Shape& shape, const Standards& standards, const Parameters& parameters,
                   const Expectations& expected) {
  const Index each = shape.levels / shape.outcomes;
  for (Index k = 0; k < shape.classes; ++k) {
    for (Index level = 0; level < shape.levels; ++level) {
      const double variance = parameters.classes[k].variances[level];
      const double rounding = standards.rounding_variances[level / each];
      // A serial part, which the classes share, can stand in for a class's noise.
      const double serial =
          shape.serials > 0 ? parameters.serial_sds[level / each % shape.serials] : 0;
      const bool own_variances =
          shape.residuals > 1 && serial * serial < std::max(rounding, kZeroVariance);
      if (variance < kZeroVariance) {
        // Each visit that is fitted exactly adds a half to this slope, and without any it is flat:
        // the variance is then an honest zero, which random effects make up for.
        const bool unbounded = expected.classes[k].variance_gradient[level] < -0.1;
        if (unbounded || (own_variances && each == 1)) return true;
      } else if (own_variances && variance < rounding) {
        return true;
      }
    }
  }
  return false;
}

bool has_too_few(const Standards& standards, const Parameters& parameters,
                 const Expectations& expected) {
  double noise_of_few = std::numeric_limits<double>::infinity();
  double noise_of_many = noise_of_few;
  for (Index k = 0; k < parameters.class_count(); ++k) {
    // A class of two clear members comes to a little under two.
    const double people = expected.classes[k].people + 0.5;
    if (people < standards.min_class_size) return true;
    double& noise = people < standards.min_tight_size ? noise_of_few : noise_of_many;
    noise = std::min(noise, parameters.classes[k].variances.mean());
  }
  return noise_of_few < noise_of_many;
}

// About the divergence between two classes for one typical person.
double separation(const ClassParameters& a, const ClassParameters& b, const ClassSums& sums) {
  const Vector gap = a.mean - b.mean;
  Matrix difference = a.covariance() - b.covariance();
  // Where it is not known, a person's information is about one on the working scale.
  if (sums.effect_information.size() > 0)
    difference = sums.effect_information * difference / sums.size;
  return gap.dot(sums.information * gap) / sums.size +
         difference.cwiseProduct(difference.transpose()).sum() +
         (a.variances.array() / b.variances.array()).log().square().sum() +
         (a.baselines - b.baselines).squaredNorm();
}

}  // namespace

Flaw Likelihood::flaw(const Vector& point) const {
  const Standards& standards = inputs.standards;
  const Parameters parameters = decode(shape, point);
  const Expectations expected = describe(parameters);
  if (!std::isfinite(expected.log_likelihood)) return Flaw::kFailed;
  if (has_collapsed(shape, standards, parameters, expected)) return Flaw::kCollapsed;
  if (events && events->scaling.is_degenerate(shape.hazards, point)) return Flaw::kCollapsed;
  if (shape.classes > 1 && has_too_few(standards, parameters, expected)) return Flaw::kTooSmall;
  for (Index k = 1; k < shape.classes; ++k) {
    for (Index j = 0; j < k; ++j) {
      if (separation(parameters.classes[j], parameters.classes[k], expected.classes[k]) < 1e-2) {
        return Flaw::kDuplicate;
      }
    }
  }
  return Flaw::kNone;
}

}  // namespace cogtraj::mixture
