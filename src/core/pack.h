#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/pack_native.h"

// Forced inlining would only make an unoptimised build slow to compile.
#ifdef __OPTIMIZE__
#define COGTRAJ_KERNEL __attribute__((always_inline))
#define COGTRAJ_FLATTEN __attribute__((flatten, noinline))
#else
#define COGTRAJ_KERNEL
#define COGTRAJ_FLATTEN
#endif
#define COGTRAJ_INLINE inline COGTRAJ_KERNEL
// Keeps the small arrays of a kernel in registers.
#define COGTRAJ_UNROLLED _Pragma("GCC unroll 6")

namespace cogtraj {

// W doubles that are worked on together. A plain double converts to a pack of copies.
template <int W>
struct Pack {
  using Reals = typename detail::NativeVector<W>::Reals;
  using Bits = typename detail::NativeVector<W>::Bits;
  using Native = detail::Operations<W>;
  static constexpr int width = W;

  Reals lanes;

  Pack() = default;
  COGTRAJ_INLINE Pack(double value) { Native::broadcast(value, lanes); }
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
    Native::blend(test.lanes, negative.lanes, result.lanes);
    return result;
  }
  // Where either is NaN, max() gives the second and min() the first, on every platform.
  COGTRAJ_INLINE friend Pack max(const Pack& a, const Pack& b) {
    Pack result = b;
    Native::raise(a.lanes, result.lanes);
    return result;
  }
  COGTRAJ_INLINE friend Pack min(const Pack& a, const Pack& b) {
    Pack result = a;
    Native::lower(b.lanes, result.lanes);
    return result;
  }
  COGTRAJ_INLINE friend Pack abs(const Pack& a) {
    return Pack((Reals)((Bits)a.lanes & (~std::uint64_t{0} >> 1)));
  }

  COGTRAJ_INLINE friend double sum(const Pack& a) {
    double total = a.lanes[0];
    for (int lane = 1; lane < W; ++lane) total += a.lanes[lane];
    return total;
  }
  COGTRAJ_INLINE friend bool any_negative(const Pack& a) { return Native::any_sign(a.lanes); }
};

// Each lane's entry of a table whose entries are `stride` apart.
template <class P, class Positions>
COGTRAJ_INLINE P gather(const double* table, const Positions& positions,
                        std::ptrdiff_t stride = 1) {
  std::array<double, P::width> found;
  _Pragma("GCC unroll 8") for (int lane = 0; lane < P::width; ++lane) found[lane] =
      table[stride * positions[lane]];
  return P::load(found.data());
}

}  // namespace cogtraj
