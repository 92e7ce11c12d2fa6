#pragma once

#include <type_traits>

#include "core/simd.h"

namespace cogtraj {

// Two packs that are worked on as one. A long chain of dependent steps leaves the processor idle,
// and two such chains in step fill the gaps.
template <class P>
struct PackPair {
  static constexpr int width = 2 * P::width;
  P low, high;

  PackPair() = default;
  COGTRAJ_INLINE PackPair(double value) : low(value), high(value) {}
  COGTRAJ_INLINE PackPair(const P& first, const P& second) : low(first), high(second) {}

  COGTRAJ_INLINE static PackPair load(const double* from) {
    return {P::load(from), P::load(from + P::width)};
  }
  COGTRAJ_INLINE void store(double* to) const { low.store(to), high.store(to + P::width); }
  COGTRAJ_INLINE double operator[](int lane) const {
    return lane < P::width ? low[lane] : high[lane - P::width];
  }

  using Two = PackPair;
  COGTRAJ_INLINE Two operator-() const { return {-low, -high}; }
  COGTRAJ_INLINE void operator+=(const Two& other) { *this = *this + other; }
  COGTRAJ_INLINE void operator-=(const Two& other) { *this = *this - other; }
  COGTRAJ_INLINE void operator*=(const Two& other) { *this = *this * other; }
  COGTRAJ_INLINE friend Two operator+(const Two& a, const Two& b) {
    return {a.low + b.low, a.high + b.high};
  }
  COGTRAJ_INLINE friend Two operator-(const Two& a, const Two& b) {
    return {a.low - b.low, a.high - b.high};
  }
  COGTRAJ_INLINE friend Two operator*(const Two& a, const Two& b) {
    return {a.low * b.low, a.high * b.high};
  }
  COGTRAJ_INLINE friend Two operator/(const Two& a, const Two& b) {
    return {a.low / b.low, a.high / b.high};
  }
  COGTRAJ_INLINE friend Two select(const Two& test, const Two& a, const Two& b) {
    return {select(test.low, a.low, b.low), select(test.high, a.high, b.high)};
  }
  COGTRAJ_INLINE friend Two max(const Two& a, const Two& b) {
    return {max(a.low, b.low), max(a.high, b.high)};
  }
  COGTRAJ_INLINE friend Two min(const Two& a, const Two& b) {
    return {min(a.low, b.low), min(a.high, b.high)};
  }
  COGTRAJ_INLINE friend Two abs(const Two& a) { return {abs(a.low), abs(a.high)}; }
  COGTRAJ_INLINE friend Two exp(const Two& a) { return {exp(a.low), exp(a.high)}; }
  COGTRAJ_INLINE friend Two log(const Two& a) { return {log(a.low), log(a.high)}; }
  COGTRAJ_INLINE friend Two inverse_root(const Two& a) {
    return {inverse_root(a.low), inverse_root(a.high)};
  }
  COGTRAJ_INLINE friend bool any_negative(const Two& a) {
    return any_negative(a.low) || any_negative(a.high);
  }
};

// A pair, unless one pack already holds a whole block of people.
template <class P>
using Paired = std::conditional_t<(P::width < kLanes), PackPair<P>, P>;

}  // namespace cogtraj
