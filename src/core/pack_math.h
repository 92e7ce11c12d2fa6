#pragma once

#include <cstdint>

#include "core/pack.h"

namespace cogtraj {

namespace detail {

// log(2) in two parts; the first has few enough bits that whole multiples of it are exact.
constexpr double kLog2High = 0x1.62e42feep-1;
constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
constexpr int kMantissaBits = 52;
constexpr std::uint64_t kBitsOfOne = 0x3ff0000000000000;

}  // namespace detail

// `value`, held within [-bound, bound]. NaN gives NaN.
template <int W>
COGTRAJ_INLINE Pack<W> clamp(const Pack<W>& value, double bound) {
  return min(max(Pack<W>(-bound), value), Pack<W>(bound));
}

// The argument is held within [-708, 709], so the result is never zero, subnormal or infinite.
// NaN gives NaN.
template <int W>
COGTRAJ_INLINE Pack<W> exp(const Pack<W>& argument) {
  using P = Pack<W>;
  using Bits = typename P::Bits;
  const P x = min(max(P(-708.0), argument), P(709.0));

  // Adding this constant rounds to a whole number and leaves it in the low bits.
  const double rounder = 0x1.8p52;
  const P shifted = x * 0x1.71547652b82fep0 + rounder;
  const P twos = shifted - rounder;
  const P r = x - twos * detail::kLog2High - twos * detail::kLog2Low;

  // Taylor series to r^12 on |r| < 0.35, grouped to keep the chain of dependent steps short.
  const P r2 = r * r;
  const P r4 = r2 * r2;
  const P low = (1.0 + r * (1.0 / 2)) + r2 * (1.0 / 6 + r * (1.0 / 24));
  const P middle = (1.0 / 120 + r * (1.0 / 720)) + r2 * (1.0 / 5040 + r * (1.0 / 40320));
  const P high =
      (1.0 / 362880 + r * (1.0 / 3628800)) + r2 * (1.0 / 39916800 + r * (1.0 / 479001600));
  const P series = 1.0 + r * (low + r4 * (middle + r4 * high));

  const Bits power = ((Bits)shifted.lanes << detail::kMantissaBits) + detail::kBitsOfOne;
  return series * P((typename P::Reals)power);
}

// For positive arguments. Zero and subnormals give about -709; infinity and NaN give NaN.
template <int W>
COGTRAJ_INLINE Pack<W> log(const Pack<W>& x) {
  using P = Pack<W>;
  using Bits = typename P::Bits;
  using Reals = typename P::Reals;

  // Split x into a power of two and a factor in [sqrt(1/2), sqrt(2)).
  const std::uint64_t bits_of_root_half = 0x3fe6a09e667f3bcd;
  const Bits bits = (Bits)x.lanes;
  const Bits exponent = (bits + (detail::kBitsOfOne - bits_of_root_half)) >> detail::kMantissaBits;
  const P factor((Reals)(bits - (exponent << detail::kMantissaBits) + detail::kBitsOfOne));
  const std::uint64_t bits_of_two_to_52 = 0x4330000000000000;
  const P twos = P((Reals)(exponent | bits_of_two_to_52)) - (0x1p52 + 1023);

  // log(factor) = 2 atanh(s), with |s| < 0.172.
  const P s = (factor - 1.0) / (factor + 1.0);
  const P s2 = s * s;
  const P s4 = s2 * s2;
  const P s8 = s4 * s4;
  const P low = (2.0 / 3 + s2 * (2.0 / 5)) + s4 * (2.0 / 7 + s2 * (2.0 / 9));
  const P high = (2.0 / 11 + s2 * (2.0 / 13)) + s4 * (2.0 / 15 + s2 * (2.0 / 17));
  const P series = s * (2.0 + s2 * (low + s8 * (high + s8 * (2.0 / 19))));
  const P nan_unless_finite = x * 0.0;
  return twos * detail::kLog2High + (series + (twos * detail::kLog2Low + nan_unless_finite));
}

// 1 / sqrt(x) for positive x.
template <class P>
COGTRAJ_INLINE P inverse_root(const P& x) {
  P root;
  P::Native::guess_inverse_root(x.lanes, root.lanes);
  COGTRAJ_UNROLLED for (int step = 0; step < P::Native::kRootSteps; ++step) {
    const P error = 1.0 - x * root * root;
    root += root * error * (0.5 + error * (0.375 + error * 0.3125));
  }
  return root;
}

template <int W>
COGTRAJ_INLINE Pack<W> square_root(const Pack<W>& x) {
  return x * inverse_root(x);
}

}  // namespace cogtraj
