#pragma once

#include <cstdint>

// Forced inlining would only make an unoptimised build slow to compile.
#ifdef __OPTIMIZE__
#define COGTRAJ_KERNEL __attribute__((always_inline))
#else
#define COGTRAJ_KERNEL
#endif
#define COGTRAJ_INLINE inline COGTRAJ_KERNEL
// Keeps the small arrays of a kernel in registers.
#define COGTRAJ_UNROLLED _Pragma("GCC unroll 6")

namespace cogtraj {

// Under GCC a vector is aligned as plain doubles are, so that it can be read from any array. Clang
// assumes the full alignment through pointers and references, so there it keeps that and is copied.
#ifdef __clang__
#define COGTRAJ_VECTOR_ALIGNMENT
#else
#define COGTRAJ_VECTOR_ALIGNMENT __attribute__((aligned(8)))
#endif

namespace detail {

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

template <int W>
inline void broadcast(double value, typename NativeVector<W>::Reals& to) {
  to = value - typename NativeVector<W>::Reals{};
}

// Bit operations are used because GCC splits a comparison into scalars when it inlines it into a
// wider target.
template <int W>
inline void blend(const typename NativeVector<W>::Reals& test,
                  const typename NativeVector<W>::Reals& negative,
                  typename NativeVector<W>::Reals& otherwise) {
  using Reals = typename NativeVector<W>::Reals;
  using Bits = typename NativeVector<W>::Bits;
  const Bits mask = Bits{} - ((Bits)test >> 63);
  otherwise = (Reals)(((Bits)negative & mask) | ((Bits)otherwise & ~mask));
}

// GCC fills the lanes one at a time, or through memory, unless the function that does it is itself
// compiled for the wider target. A kernel's `flatten` then inlines it.
#if defined(__x86_64__) && !defined(__clang__)
template <>
__attribute__((target("avx"))) inline void broadcast<4>(double value, NativeVector<4>::Reals& to) {
  to = value - NativeVector<4>::Reals{};
}
// One instruction in place of five.
template <>
__attribute__((target("avx"))) inline void blend<4>(const NativeVector<4>::Reals& test,
                                                    const NativeVector<4>::Reals& negative,
                                                    NativeVector<4>::Reals& otherwise) {
  otherwise = __builtin_ia32_blendvpd256(otherwise, negative, test);
}
template <>
__attribute__((target("avx512f"))) inline void broadcast<8>(double value,
                                                            NativeVector<8>::Reals& to) {
  to = value - NativeVector<8>::Reals{};
}
#endif

}  // namespace detail

// W doubles that are worked on together. A plain double converts to a pack of copies.
template <int W>
struct Pack {
  using Reals = typename detail::NativeVector<W>::Reals;
  using Bits = typename detail::NativeVector<W>::Bits;
  static constexpr int width = W;

  Reals lanes;

  Pack() = default;
  COGTRAJ_INLINE Pack(double value) { detail::broadcast<W>(value, lanes); }
  COGTRAJ_INLINE explicit Pack(const Reals& values) : lanes(values) {}

#ifdef __clang__
  COGTRAJ_INLINE static Pack load(const double* from) {
    Pack loaded;
    __builtin_memcpy(&loaded, from, sizeof(Pack));
    return loaded;
  }
  COGTRAJ_INLINE void store(double* to) const { __builtin_memcpy(to, this, sizeof(Pack)); }
#else
  COGTRAJ_INLINE static Pack load(const double* from) {
    return Pack(*reinterpret_cast<const Reals*>(from));
  }
  COGTRAJ_INLINE void store(double* to) const { *reinterpret_cast<Reals*>(to) = lanes; }
#endif
  COGTRAJ_INLINE double operator[](int lane) const { return lanes[lane]; }

  COGTRAJ_INLINE Pack operator-() const { return Pack(-lanes); }
  COGTRAJ_INLINE void operator+=(const Pack& other) { lanes += other.lanes; }
  COGTRAJ_INLINE void operator-=(const Pack& other) { lanes -= other.lanes; }
  COGTRAJ_INLINE void operator*=(const Pack& other) { lanes *= other.lanes; }
  COGTRAJ_INLINE void operator/=(const Pack& other) { lanes /= other.lanes; }

  COGTRAJ_INLINE friend Pack operator+(const Pack& a, const Pack& b) {
    return Pack(a.lanes + b.lanes);
  }
  COGTRAJ_INLINE friend Pack operator-(const Pack& a, const Pack& b) {
    return Pack(a.lanes - b.lanes);
  }
  COGTRAJ_INLINE friend Pack operator*(const Pack& a, const Pack& b) {
    return Pack(a.lanes * b.lanes);
  }
  COGTRAJ_INLINE friend Pack operator/(const Pack& a, const Pack& b) {
    return Pack(a.lanes / b.lanes);
  }

  // Lane by lane: `negative` where `test` has its sign bit set, else `positive`.
  COGTRAJ_INLINE friend Pack select(const Pack& test, const Pack& negative, const Pack& positive) {
    Pack result = positive;
    detail::blend<W>(test.lanes, negative.lanes, result.lanes);
    return result;
  }
  COGTRAJ_INLINE friend Pack max(const Pack& a, const Pack& b) { return select(a - b, b, a); }
  COGTRAJ_INLINE friend Pack min(const Pack& a, const Pack& b) { return select(a - b, a, b); }
  COGTRAJ_INLINE friend Pack abs(const Pack& a) {
    return Pack((Reals)((Bits)a.lanes & (~std::uint64_t{0} >> 1)));
  }

  COGTRAJ_INLINE friend double sum(const Pack& a) {
    double total = a.lanes[0];
    for (int lane = 1; lane < W; ++lane) total += a.lanes[lane];
    return total;
  }
  COGTRAJ_INLINE friend bool any_negative(const Pack& a) { return sum(select(a, 1.0, 0.0)) > 0; }
};

}  // namespace cogtraj
