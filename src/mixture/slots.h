#pragma once

#include "core/simd.h"
#include "mixture/packed_cohort.h"

// Keeps the small arrays of a kernel in registers.
#define COGTRAJ_UNROLLED _Pragma("GCC unroll 6")

namespace cogtraj::mixture {

// A kernel's view of an array of slots: P::width of the kLanes numbers in each.
template <class P, class Number = double>
struct Slots {
  Number* first;

  COGTRAJ_INLINE P operator[](Index slot) const { return P::load(first + slot * kLanes); }
  COGTRAJ_INLINE Slots from(Index slot) const { return {first + slot * kLanes}; }
  COGTRAJ_INLINE void set(Index slot, const P& value) const { value.store(first + slot * kLanes); }
  COGTRAJ_INLINE void add(Index slot, const P& value) const { set(slot, (*this)[slot] + value); }
};

template <class P>
using ConstSlots = Slots<P, const double>;

// 1 / sqrt(x) for x of at least one: a guess from halving the exponent's bits, good to 4%, and then
// two steps that each raise the error to its fourth power.
template <class P>
COGTRAJ_INLINE P inverse_root(const P& x) {
  using Bits = typename P::Bits;
  P root((typename P::Reals)(0x5fe6eb50c7b537a9 - ((Bits)x.lanes >> 1)));
  COGTRAJ_UNROLLED for (int step = 0; step < 2; ++step) {
    const P error = 1.0 - x * root * root;
    root += root * error * (0.5 + error * (0.375 + error * 0.3125));
  }
  return root;
}

// The width of the span, and the size of its cross-product: constants where they can be.
template <Index MaxSpan>
struct SpanSize {
  COGTRAJ_INLINE explicit SpanSize(Index span) : span_(span), pairs_(triangle_size(span)) {}
  const Index span_;
  const Index pairs_;
};

template <>
struct SpanSize<kUsualSpan> {
  COGTRAJ_INLINE explicit SpanSize(Index /*span*/) {}
  static constexpr Index span_ = kUsualSpan;
  static constexpr Index pairs_ = triangle_size(kUsualSpan);
};

}  // namespace cogtraj::mixture
