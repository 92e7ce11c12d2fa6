#pragma once

#include <atomic>

#include "core/pack.h"
#include "core/pack_math.h"
#include "core/types.h"

// Run-time choice of vector width. A kernel is written once, for any Pack:
//
//   vectorised([&](auto lanes) COGTRAJ_KERNEL {
//     using P = decltype(lanes);
//     for (Index i = 0; i < padded(n); i += P::width) exp(P::load(x + i)).store(y + i);
//   });
//
// Every function that a kernel calls with packs must be COGTRAJ_INLINE (lambdas: COGTRAJ_KERNEL),
// since only inlined code gets the wider instructions. Eigen's own loops never get them.

// An unoptimised build inlines nothing.
#if defined(__x86_64__) && defined(__OPTIMIZE__)
#define COGTRAJ_WIDE_VECTORS
#endif

namespace cogtraj {

// Arrays that kernels read are padded to a multiple of the widest pack.
constexpr Index kLanes = 8;
constexpr Index padded(Index size) { return (size + kLanes - 1) / kLanes * kLanes; }

// Lowered by tests, to run the narrow kernels on a wide machine.
inline std::atomic<int> vector_width_limit{kLanes};

namespace detail {

// An unoptimised build has one width: the widest that its flags allow.
#if !defined(__OPTIMIZE__) && defined(__AVX512DQ__)
constexpr int kBaselineWidth = 8;
#elif !defined(__OPTIMIZE__) && defined(__AVX2__)
constexpr int kBaselineWidth = 4;
#else
constexpr int kBaselineWidth = 2;
#endif

template <class Kernel>
COGTRAJ_FLATTEN void run_baseline(const Kernel& kernel) {
  kernel(Pack<kBaselineWidth>(0.0));
}

#ifdef COGTRAJ_WIDE_VECTORS
template <class Kernel>
__attribute__((flatten, noinline, target("avx2,fma"))) void run_avx2(const Kernel& kernel) {
  kernel(Pack<4>(0.0));
}

template <class Kernel>
__attribute__((flatten, noinline, target("avx512f,avx512dq,fma"))) void run_avx512(
    const Kernel& kernel) {
  kernel(Pack<8>(0.0));
}
#endif

}  // namespace detail

template <class Kernel>
void vectorised(const Kernel& kernel) {
#ifdef COGTRAJ_WIDE_VECTORS
  const int limit = vector_width_limit.load(std::memory_order_relaxed);
  if (limit >= 8 && __builtin_cpu_supports("avx512dq")) return detail::run_avx512(kernel);
  if (limit >= 4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return detail::run_avx2(kernel);
  }
#endif
  detail::run_baseline(kernel);
}

// From inside a kernel for packs P, runs a long piece of it that is compiled only once.
template <class P, class Kernel>
COGTRAJ_INLINE void out_of_line(const Kernel& kernel) {
  const auto run = [&](P /*lanes*/) COGTRAJ_KERNEL { kernel(); };
  if constexpr (P::width == detail::kBaselineWidth) detail::run_baseline(run);
#ifdef COGTRAJ_WIDE_VECTORS
  if constexpr (P::width == 4) detail::run_avx2(run);
  if constexpr (P::width == 8) detail::run_avx512(run);
#endif
}

}  // namespace cogtraj
