#pragma once

#include <array>

#include "core/lanes.h"
#include "membership/count_lattice.h"

// The inner loops of ExactSum, for K profiles known at compile time.

namespace cogtraj::membership {

template <int K, class S>
COGTRAJ_INLINE std::array<typename S::Pack, K> load_profiles(const S& slice, const Lanes* from) {
  std::array<typename S::Pack, K> values;
  COGTRAJ_UNROLLED
  for (int k = 0; k < K; ++k) values[k] = slice(from[k]);
  return values;
}

// Multiplies the polynomial of `done` factors by one more. `from` and `to` may be the same.
template <int K, class S>
COGTRAJ_INLINE void multiply_factor(const S& slice, const CountLattice& lattice, Index done,
                                    const Lanes* factor, const Lanes* from, Lanes* to) {
  using P = typename S::Pack;
  const std::array<P, K> p = load_profiles<K>(slice, factor);
  const int* const fewer = lattice.one_fewer();
  const auto finish = [&](Index node, P value) COGTRAJ_KERNEL {
    COGTRAJ_UNROLLED
    for (int k = 0; k < K - 1; ++k) value += p[k] * slice(from[fewer[node * (K - 1) + k]]);
    slice.set(to[node], value);
  };
  const Index old_ways = lattice.ways(done);
  for (Index node = lattice.ways(done + 1); node > old_ways; --node) finish(node, -0.0);
  for (Index node = old_ways; node > 0; --node) finish(node, p[K - 1] * slice(from[node]));
}

// Undoes multiply_factor() on the adjoints, in place, and sets the factor's shares.
template <int K, class S>
COGTRAJ_INLINE void reverse_factor(const S& slice, const CountLattice& lattice, Index done,
                                   const Lanes* factor, const Lanes* coefficients, Lanes* adjoints,
                                   const typename S::Pack& scale, Lanes* share) {
  using P = typename S::Pack;
  const std::array<P, K> p = load_profiles<K>(slice, factor);
  const int* const more = lattice.one_more();
  std::array<P, K> slope;
  COGTRAJ_UNROLLED
  for (int k = 0; k < K; ++k) slope[k] = 0;
  const Index ways = lattice.ways(done);
  for (Index node = 1; node <= ways; ++node) {
    const P coefficient = slice(coefficients[node]);
    const P same = slice(adjoints[node]);
    slope[K - 1] += coefficient * same;
    P adjoint = p[K - 1] * same;
    COGTRAJ_UNROLLED
    for (int k = 0; k < K - 1; ++k) {
      const P next = slice(adjoints[more[node * (K - 1) + k]]);
      slope[k] += coefficient * next;
      adjoint += p[k] * next;
    }
    slice.set(adjoints[node], adjoint);
  }
  COGTRAJ_UNROLLED
  for (int k = 0; k < K; ++k) slice.set(share[k], p[k] * slope[k] * scale);
}

// Where each profile's count at `node` is found in a table with K + 1 entries a count.
template <int K>
COGTRAJ_INLINE std::array<Index, K> count_entries(const int* counts, Index node, Index factors) {
  std::array<Index, K> entries;
  Index left = factors;
  COGTRAJ_UNROLLED
  for (int k = 0; k < K - 1; ++k) {
    const Index count = counts[node * (K - 1) + k];
    entries[k] = count * (K + 1) + k;
    left -= count;
  }
  entries[K - 1] = left * (K + 1) + K - 1;
  return entries;
}

}  // namespace cogtraj::membership
