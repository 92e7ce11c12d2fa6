#pragma once

#include <cstdint>

// The operations on a Pack's vectors that have an instruction of their own.

#if defined(__x86_64__) && !defined(__clang__)
#define COGTRAJ_GCC_X86
#include <immintrin.h>
#endif

// On Windows GCC keeps wide vectors on a stack that it has not aligned for them (its bug 54412).
// These make the assembler write each aligned move as the unaligned one, which is as fast.
#if defined(COGTRAJ_GCC_X86) && defined(_WIN32)
#define COGTRAJ_REPLACE_MOVE(aligned, unaligned) \
  __asm__(".macro " aligned " operands:vararg\n" unaligned " \\operands\n.endm");
COGTRAJ_REPLACE_MOVE("vmovapd", "vmovupd")
COGTRAJ_REPLACE_MOVE("vmovaps", "vmovups")
COGTRAJ_REPLACE_MOVE("vmovdqa", "vmovdqu")
COGTRAJ_REPLACE_MOVE("vmovdqa32", "vmovdqu32")
COGTRAJ_REPLACE_MOVE("vmovdqa64", "vmovdqu64")
#endif

// Under GCC a vector is aligned as plain doubles are, so that it can be read from any array. Clang
// assumes the full alignment through pointers and references, so there it keeps that and is copied.
#ifdef __clang__
#define COGTRAJ_VECTOR_ALIGNMENT
#else
#define COGTRAJ_VECTOR_ALIGNMENT __attribute__((aligned(8)))
#endif

namespace cogtraj::detail {

template <int W>
struct NativeVector;
template <>
struct NativeVector<2> {
  using Reals __attribute__((vector_size(16))) COGTRAJ_VECTOR_ALIGNMENT = double;
  using Bits __attribute__((vector_size(16))) COGTRAJ_VECTOR_ALIGNMENT = std::uint64_t;
};
template <>
struct NativeVector<4> {
  using Reals __attribute__((vector_size(32))) COGTRAJ_VECTOR_ALIGNMENT = double;
  using Bits __attribute__((vector_size(32))) COGTRAJ_VECTOR_ALIGNMENT = std::uint64_t;
};
template <>
struct NativeVector<8> {
  using Reals __attribute__((vector_size(64))) COGTRAJ_VECTOR_ALIGNMENT = double;
  using Bits __attribute__((vector_size(64))) COGTRAJ_VECTOR_ALIGNMENT = std::uint64_t;
};

// Results go through references, since how a wide vector is returned depends on the target.
template <int W>
struct PortableOperations {
  using Reals = typename NativeVector<W>::Reals;
  using Bits = typename NativeVector<W>::Bits;

  static void broadcast(double value, Reals& to) { to = value - Reals{}; }
  static void blend(const Reals& test, const Reals& negative, Reals& otherwise) {
    const Bits mask = Bits{} - ((Bits)test >> 63);
    otherwise = (Reals)(((Bits)negative & mask) | ((Bits)otherwise & ~mask));
  }
  // Both leave `to` as it is if either is NaN.
  static void raise(const Reals& floor, Reals& to) { to = floor > to ? floor : to; }
  static void lower(const Reals& ceiling, Reals& to) { to = ceiling < to ? ceiling : to; }
  static bool any_sign(const Reals& x) {
    std::uint64_t all = 0;
    for (int lane = 0; lane < W; ++lane) all |= ((Bits)x)[lane];
    return (all >> 63) != 0;
  }
  // A guess at 1 / sqrt(x), and how many steps it needs that raise its error to the fourth power.
  // Halving the exponent's bits is good to 4%.
  static constexpr int kRootSteps = 2;
  static void guess_inverse_root(const Reals& x, Reals& to) {
    to = (Reals)(0x5fe6eb50c7b537a9 - ((Bits)x >> 1));
  }
};

template <int W>
struct Operations : PortableOperations<W> {};

// GCC works on the lanes one at a time, or through memory, unless the function that does it is
// itself compiled for the wider target. A kernel's `flatten` then inlines it.
#ifdef COGTRAJ_GCC_X86
#define COGTRAJ_AVX __attribute__((target("avx"))) static
#define COGTRAJ_AVX512 __attribute__((target("avx512f,avx512dq"))) static

// Keeps the inverse root of zero finite, as the portable one is.
constexpr double kLargestRoot = 1e150;

template <>
struct Operations<2> : PortableOperations<2> {
  static void raise(const Reals& floor, Reals& to) { to = _mm_max_pd(floor, to); }
  static void lower(const Reals& ceiling, Reals& to) { to = _mm_min_pd(ceiling, to); }
  static constexpr int kRootSteps = 0;
  static void guess_inverse_root(const Reals& x, Reals& to) {
    to = _mm_min_pd(_mm_set1_pd(kLargestRoot), 1.0 / _mm_sqrt_pd(x));
  }
};

template <>
struct Operations<4> : PortableOperations<4> {
  COGTRAJ_AVX void broadcast(double value, Reals& to) { to = _mm256_set1_pd(value); }
  COGTRAJ_AVX void blend(const Reals& test, const Reals& negative, Reals& otherwise) {
    otherwise = _mm256_blendv_pd(otherwise, negative, test);
  }
  COGTRAJ_AVX void raise(const Reals& floor, Reals& to) { to = _mm256_max_pd(floor, to); }
  COGTRAJ_AVX void lower(const Reals& ceiling, Reals& to) { to = _mm256_min_pd(ceiling, to); }
  COGTRAJ_AVX bool any_sign(const Reals& x) { return _mm256_movemask_pd(x) != 0; }
  static constexpr int kRootSteps = 0;
  COGTRAJ_AVX void guess_inverse_root(const Reals& x, Reals& to) {
    to = _mm256_min_pd(_mm256_set1_pd(kLargestRoot), 1.0 / _mm256_sqrt_pd(x));
  }
};

// The forms with a mask of all lanes avoid GCC's false warnings about the plain ones.
template <>
struct Operations<8> : PortableOperations<8> {
  static constexpr __mmask8 kAll = 0xff;
  COGTRAJ_AVX512 void broadcast(double value, Reals& to) { to = _mm512_set1_pd(value); }
  COGTRAJ_AVX512 void raise(const Reals& floor, Reals& to) {
    to = _mm512_maskz_max_pd(kAll, floor, to);
  }
  COGTRAJ_AVX512 void lower(const Reals& ceiling, Reals& to) {
    to = _mm512_maskz_min_pd(kAll, ceiling, to);
  }
  COGTRAJ_AVX512 bool any_sign(const Reals& x) {
    return _mm512_movepi64_mask(_mm512_castpd_si512(x)) != 0;
  }
  static constexpr int kRootSteps = 1;
  COGTRAJ_AVX512 void guess_inverse_root(const Reals& x, Reals& to) {
    to = _mm512_maskz_min_pd(kAll, _mm512_set1_pd(kLargestRoot), _mm512_maskz_rsqrt14_pd(kAll, x));
  }
};
#endif

}  // namespace cogtraj::detail
