#pragma once

#include <boost/random/mersenne_twister.hpp>
#include <cstdint>

#include "core/types.h"

namespace cogtraj {

// Random numbers that are the same on every platform. Give each task its own child stream, and the
// results do not depend on which thread ran it.
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed);

  // An independent stream, fixed by this one's seed and `index` whatever has been drawn so far.
  // Making one takes about a microsecond.
  RandomStream child(Index index) const;

  // Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  // One of 0, ..., count - 1.
  Index below(Index count);
  double normal();
  Vector normals(Index count);
  double exponential();
  // The log of a unit-scale gamma draw, which would itself underflow for a small shape.
  double log_gamma(double shape);
  // An index drawn in proportion to `count` weights, which need not sum to one.
  Index categorical(const double* weights, Index count);

 private:
  std::uint64_t key_;
  boost::random::mt19937_64 engine_;
};

}  // namespace cogtraj
