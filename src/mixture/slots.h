#pragma once

#include "core/simd.h"
#include "mixture/packed_cohort.h"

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
