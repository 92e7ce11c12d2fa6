#pragma once

#include "core/simd.h"

namespace cogtraj::progression {

template <class P>
COGTRAJ_INLINE P positive_part(const P& x) {
  return 0.5 * (x + abs(x));
}

// max(x, 0), with the corner rounded between -1 and 1.
template <class P>
COGTRAJ_INLINE P ramp(const P& x) {
  const P near = positive_part(1.0 - abs(x));
  return positive_part(x) + (1.0 / 6) * near * near * near;
}

template <class P>
COGTRAJ_INLINE P ramp_slope(const P& x) {
  const P near = positive_part(1.0 - abs(x));
  const P half_square = 0.5 * near * near;
  return select(x, half_square, 1.0 - half_square);
}

}  // namespace cogtraj::progression
