#pragma once

#include "core/lanes.h"
#include "mixture/packed_cohort.h"

namespace cogtraj::mixture {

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
