#include "core/random.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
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

// Gamma(shape) is Gamma(shape + 1) times a uniform to the power 1 / shape.
double RandomStream::log_gamma(double shape) {
  const double boosted = boost::random::gamma_distribution<double>(shape + 1)(engine_);
  return std::log(boosted) - exponential() / shape;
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
