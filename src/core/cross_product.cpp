#include "core/cross_product.h"

#include <algorithm>
#include <array>

#include "core/lanes.h"

namespace cogtraj {

namespace {

// Sums for this many columns by this many fit in the registers of every vector width.
constexpr Index kSide = 3;

template <class P>
COGTRAJ_INLINE void add_patch(const Matrix& tall, Index left, Index right, Matrix& total) {
  const Index last = tall.cols() - 1;
  std::array<const double*, kSide> lefts;
  std::array<const double*, kSide> rights;
  std::array<std::array<P, kSide>, kSide> sums;
  COGTRAJ_UNROLLED for (Index i = 0; i < kSide; ++i) {
    lefts[i] = &tall(0, std::min(left + i, last));
    rights[i] = &tall(0, std::min(right + i, last));
    COGTRAJ_UNROLLED for (Index j = 0; j < kSide; ++j) sums[i][j] = 0;
  }
  for (Index row = 0; row < tall.rows(); row += P::width) {
    COGTRAJ_UNROLLED for (Index i = 0; i < kSide; ++i) {
      COGTRAJ_UNROLLED for (Index j = 0; j < kSide; ++j) {
        sums[i][j] += P::load(lefts[i] + row) * P::load(rights[j] + row);
      }
    }
  }
  COGTRAJ_UNROLLED for (Index i = 0; i < kSide; ++i) {
    COGTRAJ_UNROLLED for (Index j = 0; j < kSide; ++j) {
      if (left + i <= last && right + j <= last) total(left + i, right + j) += sum(sums[i][j]);
    }
  }
}

}  // namespace

void add_cross_product(const Matrix& tall, Matrix& total) {
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    for (Index left = 0; left < tall.cols(); left += kSide) {
      for (Index right = 0; right <= left; right += kSide) {
        add_patch<decltype(lanes)>(tall, left, right, total);
      }
    }
  });
}

}  // namespace cogtraj
