#include "core/random.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <numeric>

namespace cogtraj {

namespace {

// SplitMix64's mixing step, so that neighbouring seeds give unrelated streams.
std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace

RandomStream::RandomStream(std::uint64_t seed) : key_(scramble(seed)), engine_(key_) {}

RandomStream RandomStream::child(Index index) const {
  return RandomStream(key_ + static_cast<std::uint64_t>(index));
}

Index RandomStream::below(Index count) {
  return boost::random::uniform_int_distribution<Index>(0, count - 1)(engine_);
}

double RandomStream::normal() { return boost::random::normal_distribution<double>()(engine_); }

Vector RandomStream::normals(Index count) {
  Vector draws(count);
  for (Index i = 0; i < count; ++i) draws[i] = normal();
  return draws;
}

double RandomStream::exponential() {
  return boost::random::exponential_distribution<double>()(engine_);
}

// Marsaglia and Tsang's method, which is several times quicker than Boost's. It needs a shape of at
// least one; Gamma(shape) is Gamma(shape + 1) times a uniform to the power 1 / shape.
double RandomStream::log_gamma(double shape) {
  if (shape < 1) return log_gamma(shape + 1) - exponential() / shape;
  const double centre = shape - 1.0 / 3;
  const double step = 1 / std::sqrt(9 * centre);
  while (true) {
    const double z = normal();
    const double root = 1 + step * z;
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double u = uniform();
    const bool squeezed = u < 1 - 0.0331 * z * z * z * z;
    // Negated, so that a shape that is not finite ends the loop.
    if (squeezed || !(std::log(u) >= 0.5 * z * z + centre * (1 - cube + std::log(cube)))) {
      return std::log(centre * cube);
    }
  }
}

Index RandomStream::categorical(const double* weights, Index count) {
  double remaining = uniform() * std::accumulate(weights, weights + count, 0.0);
  for (Index index = 0; index + 1 < count; ++index) {
    remaining -= weights[index];
    if (remaining < 0) return index;
  }
  return count - 1;
}

}  // namespace cogtraj
