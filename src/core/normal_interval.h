#pragma once

#include <array>

#include "core/simd.h"

namespace cogtraj {

constexpr double kNormalPeak = 0.3989422804014327;

// The normal's upper tail over its density, for z >= 0, to a relative error of 1e-12. The series
// interpolates it at 18 Chebyshev nodes.
template <class P>
COGTRAJ_INLINE P mills_ratio(const P& z) {
  constexpr std::array<double, 18> kSeries{
      1.9280810471524887,     1.6678665951890148,      1.2415470616823383,
      0.78591107553780237,    0.4136447128253532,      0.17325473432110497,
      0.052125532556643039,   0.0075032803887107435,   -0.0020001195188620088,
      -0.0013658463738205544, -0.00014836623725419457, 0.00012469737652744199,
      4.0989305875365147e-05, -9.9059624708908289e-06, -6.0685121867206475e-06,
      7.60926885198609e-07,   5.5403492779125728e-07,  -4.8115046298554602e-08};
  const P inverse = 1.0 / (5.0 + z);
  const P s = 10.0 * inverse - 1.0;
  const P cube = s * s * s;
  P total = 0.0;
  COGTRAJ_UNROLLED for (int i = 15; i >= 0; i -= 3) {
    total = total * cube + (kSeries[i] + s * (kSeries[i + 1] + s * kSeries[i + 2]));
  }
  return total * inverse;
}

// Held above zero, and clear of subnormal numbers, which are slow.
template <class P>
COGTRAJ_INLINE P normal_density(const P& z) {
  return kNormalPeak * exp(max(-0.5 * z * z, P(-300.0)));
}

template <class P>
COGTRAJ_INLINE P normal_probability(const P& z, const P& density) {
  const P tail = density * mills_ratio(abs(z));
  return select(z, tail, 1.0 - tail);
}

// The chance that a normal variable is in an interval, accurate far into the tails. Derivatives are
// of its log, in standard deviations.
template <class P>
struct NormalInterval {
  // The limits are measured from the mean.
  COGTRAJ_INLINE NormalInterval(const P& lower, const P& upper, const P& inverse_sd) {
    // Reflected, if need be, so that the interval's middle is above the mean.
    const P side = lower + upper;
    const P near = min(max(select(side, -upper, lower) * inverse_sd, P(-40.0)), P(1e5));
    const P width = min((upper - lower) * inverse_sd, P(80.0));
    const P far = near + width;
    // Both densities are relative to the highest in the interval.
    const P peak = max(near, P(0.0));
    const P at_near = normal_density(min(near, P(0.0)));
    const P at_far = kNormalPeak * exp(max(-0.5 * (far - peak) * (far + peak), P(-300.0)));
    const P tail = at_near * mills_ratio(abs(near));
    exponent = -0.5 * peak * peak;
    mass = max(select(near, 1.0 - tail, tail) - at_far * mills_ratio(far), P(1e-20));
    const P inverse = 1.0 / mass;
    const P on_near = at_near * inverse, on_far = at_far * inverse;
    on_lower = -select(side, on_far, on_near);
    on_upper = select(side, on_near, on_far);
    on_log_sd = near * on_near - far * on_far;
    // Far in a tail that is a small difference of large numbers, and its limit is used.
    const P left = select(near - 200.0, 1.0 - on_mean() * on_mean() + on_log_sd,
                          min(width * width * (1.0 / 12), 1.0 / (1.0 + peak * peak)));
    shrinkage = 1.0 - min(max(left, P(1e-8)), P(1.0));
  }

  // Also the mean within the interval.
  COGTRAJ_INLINE P on_mean() const { return -(on_lower + on_upper); }

  // The probability is mass * exp(exponent).
  P mass, exponent;
  P on_lower, on_upper, on_log_sd;
  // One less the variance within the interval.
  P shrinkage;
};

}  // namespace cogtraj
