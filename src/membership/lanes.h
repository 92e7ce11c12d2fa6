#pragma once

#include <array>
#include <vector>

#include "core/simd.h"

namespace cogtraj::membership {

// One number for each person of a block.
struct alignas(kLanes * sizeof(double)) Lanes {
  std::array<double, kLanes> person{};
};
using LaneArray = std::vector<Lanes>;

// As many of a block's people as one vector instruction takes.
template <class P>
struct Slice {
  using Pack = P;
  Index first;

  COGTRAJ_INLINE P operator()(const Lanes& from) const { return P::load(&from.person[first]); }
  COGTRAJ_INLINE void set(Lanes& to, const P& value) const { value.store(&to.person[first]); }
  COGTRAJ_INLINE void add(Lanes& to, const P& value) const { set(to, (*this)(to) + value); }
};

// Runs `kernel(slice)` on each slice of a block.
template <class Kernel>
void for_each_slice(const Kernel& kernel) {
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index first = 0; first < kLanes; first += P::width) kernel(Slice<P>{first});
  });
}

inline double total(const Lanes& lanes) {
  double result = 0;
  for (const double value : lanes.person) result += value;
  return result;
}

}  // namespace cogtraj::membership
