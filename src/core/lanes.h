#pragma once

#include <array>
#include <vector>

#include "core/simd.h"

// Every model keeps its people in blocks of kLanes, side by side, so that one vector instruction
// serves several of them.

namespace cogtraj {

// One number for each person of a block.
struct alignas(kLanes * sizeof(double)) Lanes {
  std::array<double, kLanes> person{};
};
using LaneArray = std::vector<Lanes>;

// A kernel's view of an array of lanes: P::width of the numbers in each of its slots.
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

// As many of a block's people as one vector instruction takes.
template <class P>
struct Slice {
  using Pack = P;
  Index first;

  COGTRAJ_INLINE P operator()(const Lanes& from) const { return P::load(&from.person[first]); }
  COGTRAJ_INLINE void set(Lanes& to, const P& value) const { value.store(&to.person[first]); }
  COGTRAJ_INLINE void add(Lanes& to, const P& value) const { set(to, (*this)(to) + value); }

  COGTRAJ_INLINE Slots<P> of(LaneArray& all) const { return {&all[0].person[first]}; }
  COGTRAJ_INLINE ConstSlots<P> of(const LaneArray& all) const { return {&all[0].person[first]}; }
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

// A person to a row, and a slot to a column.
inline Eigen::Map<Eigen::Matrix<double, kLanes, Eigen::Dynamic>> as_matrix(LaneArray& slots) {
  return {slots[0].person.data(), kLanes, static_cast<Index>(slots.size())};
}

inline void operator+=(LaneArray& sums, LaneArray& more) { as_matrix(sums) += as_matrix(more); }

}  // namespace cogtraj
