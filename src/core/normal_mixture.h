#pragma once

#include <cmath>

#include "core/aligned_array.h"
#include "core/normal_interval.h"

namespace cogtraj {

// A mixture of normal distributions, a different one in each lane.
template <class P>
class NormalMixture {
 public:
  COGTRAJ_INLINE void clear() { parts_.clear(); }
  COGTRAJ_INLINE void add(const P& weight, const P& mean, const P& sd) {
    parts_.push_back({weight, mean, 1.0 / sd});
  }

  // The quantile that lies `z` standard deviations out in a normal distribution. Newton's method,
  // within the bracket that Cantelli's inequality gives.
  COGTRAJ_INLINE P quantile(double z, const P& mean, const P& sd, double tolerance = 0.01) const {
    const double probability = 0.5 * std::erfc(-z / std::sqrt(2.0));
    P lower = mean - 1.1 * std::sqrt((1 - probability) / probability) * sd;
    P upper = mean + 1.1 * std::sqrt(probability / (1 - probability)) * sd;
    P point = mean + z * sd;
    for (int iteration = 0; iteration < 60; ++iteration) {
      P excess = -probability, density = 1e-300;
      accumulate(point, excess, density);
      lower = select(excess, point, lower);
      upper = select(excess, upper, point);
      const P newton = point - excess / density;
      point = select(min(newton - lower, upper - newton), 0.5 * (lower + upper), newton);
      // The step just taken squares this relative error.
      if (!any_negative(tolerance * std::fmin(probability, 1 - probability) - abs(excess))) break;
    }
    return point;
  }

 private:
  struct Part {
    P weight, mean, inverse_sd;
  };

  COGTRAJ_INLINE void accumulate(const P& point, P& probability, P& density) const {
    for (const Part& part : parts_) {
      const P z = (point - part.mean) * part.inverse_sd;
      const P height = normal_density(z);
      probability += part.weight * normal_probability(z, height);
      density += part.weight * height * part.inverse_sd;
    }
  }

  AlignedArray<Part> parts_;
};

}  // namespace cogtraj
