#pragma once

#include "core/normal_interval.h"
#include "family/family.h"

// Expectation propagation replaces each interval by a Gaussian factor that gives the same posterior
// mean and variance. It is exact for points. Here is all that concerns one score.

namespace cogtraj::mixture {

constexpr int kMostSweeps = 30;

// The fields of a NormalInterval, for any score.
template <class P>
struct Match {
  P mass, exponent, on_lower, on_upper, on_log_sd, shrinkage;
};

// One score of a pack of people, in one class. Its latent value is a mean, a random part and noise.
template <class P>
struct LatentScore {
  // An interval starts as a point at its middle, or just past its only limit.
  COGTRAJ_INLINE void start_factor() {
    const P width = interval * (upper - lower);
    const P open = family::kOpen / 2 - width;
    const P edge = select(lower + upper, upper, lower);
    precision = present / select(open, 4.0 * variance, variance + width * width * (1.0 / 12));
    shift = precision * select(open, edge, lower + 0.5 * width);
  }

  COGTRAJ_INLINE Match<P> match(const P& centre, const P& inverse_sd, bool has_intervals) const {
    const P z = present * (lower - centre) * inverse_sd;
    const Match<P> point{select(-present + 0.5, kNormalPeak * inverse_sd, P(1.0)),
                         -0.5 * z * z,
                         -z,
                         0.0,
                         z * z - present,
                         present};
    if (!has_intervals) return point;
    const NormalInterval<P> found(lower - centre, upper - centre, inverse_sd);
    const P test = 0.5 - interval;
    return {select(test, found.mass, point.mass),
            select(test, found.exponent, point.exponent),
            select(test, found.on_lower, point.on_lower),
            select(test, found.on_upper, point.on_upper),
            select(test, found.on_log_sd, point.on_log_sd),
            select(test, found.shrinkage, point.shrinkage)};
  }

  COGTRAJ_INLINE void store(const Match<P>& found, const P& inverse_sd) {
    on_lower = found.on_lower * inverse_sd;
    on_upper = found.on_upper * inverse_sd;
    on_variance = 0.5 * found.on_log_sd * inverse_sd * inverse_sd;
  }

  // Ones and zeros.
  P present, interval;
  // The limits less the mean; for a point, `lower` alone. And the residual variance.
  P lower, upper, variance;
  // The factor in the random part f that stands in for it: exp(shift * f - precision * f^2 / 2).
  P precision, shift;
  // The derivatives of the person's log density.
  P on_lower, on_upper, on_variance;
};

// A score's random part given the other scores, from its posterior given all.
template <class P>
struct Cavity {
  COGTRAJ_INLINE Cavity(const LatentScore<P>& at, const P& given_mean, const P& given_variance)
      : posterior_mean(given_mean),
        posterior_variance(given_variance),
        left(1.0 - at.precision * posterior_variance),
        growth(1.0 / left),
        mean((posterior_mean - at.shift * posterior_variance) * growth),
        variance(posterior_variance * growth),
        // Arranged so that it does not wait for the division.
        inverse_sd(left * inverse_root(left * (posterior_variance + at.variance * left))) {}

  // With the score in place of its factor, the density is exp(exponent) * sqrt(square) times as
  // high.
  COGTRAJ_INLINE P exponent(const LatentScore<P>& at, const Match<P>& found) const {
    return found.exponent -
           0.5 * left *
               (at.shift * (at.shift * variance + 2.0 * mean) - at.precision * mean * mean);
  }
  COGTRAJ_INLINE P square(const Match<P>& found) const { return found.mass * found.mass * growth; }

  P posterior_mean, posterior_variance;
  // `growth` is the ratio of the two variances. `inverse_sd` takes in the noise.
  P left, growth, mean, variance, inverse_sd;
};

// The factor that matches a score, and what it does to the posterior.
template <class P>
struct Refinement {
  COGTRAJ_INLINE Refinement(const LatentScore<P>& at, const Cavity<P>& rest,
                            const Match<P>& found) {
    const P curvature = found.shrinkage * rest.inverse_sd * rest.inverse_sd;
    const P slope = -(found.on_lower + found.on_upper) * rest.inverse_sd;
    // The next score may wait for the posterior, so no division is on the way to that.
    const P kept = 1.0 - curvature * rest.variance;
    const P pull = slope + curvature * rest.mean;
    narrowing = (curvature - at.precision * kept) * rest.growth;
    step = (pull - at.shift * kept) * rest.growth - narrowing * rest.posterior_mean;
    change = rest.posterior_variance * (abs(narrowing) + abs(step) * rest.inverse_sd);
    const P inverse = 1.0 / kept;
    precision = curvature * inverse;
    shift = pull * inverse;
  }

  P precision, shift;
  // For each unit of covariance with the random part, a mean rises and a variance falls by these.
  P step, narrowing;
  P change;
};

// One log serves as many scores' factors as cannot underflow.
template <class P>
class LogProduct {
 public:
  COGTRAJ_INLINE void times(const P& factor) {
    if (count_++ == 6) total_ += log(product_), product_ = 1.0, count_ = 1;
    product_ *= factor;
  }
  COGTRAJ_INLINE P value() const { return total_ + log(product_); }

 private:
  P total_ = 0.0, product_ = 1.0;
  int count_ = 0;
};

}  // namespace cogtraj::mixture
