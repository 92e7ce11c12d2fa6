#pragma once

#include <array>

#include "core/gauss_hermite.h"
#include "core/normal_interval.h"
#include "mixture/latent_cohort.h"

namespace cogtraj::mixture {

// One visit of a pack of people, in one class.
template <class P, int Q>
struct LatentVisit {
  // Ones and zeros.
  P present, interval;
  // The limits less the mean; for a point, `lower` alone. And the residual variance.
  P lower, upper, variance;
  // The latent value is the mean, plus these times standard normal effects, plus noise.
  std::array<P, Q> loadings;
  // The Gaussian factor that stands in for the score: exp(shift * f - precision * f^2 / 2).
  P precision, shift;
  bool responsive;
  // The derivatives of the person's log density.
  P on_lower, on_upper, on_variance;
  std::array<P, Q> on_loadings;
};

// A pack of people's density in one class, with Q random effects.
//
// Expectation propagation replaces each interval by a Gaussian factor that gives the same posterior
// mean and variance. It is exact for points. integrate() then removes its error.
template <class P, int Q>
class LatentDensity {
 public:
  using Visit = LatentVisit<P, Q>;
  using Effects = std::array<P, Q>;

  COGTRAJ_INLINE LatentDensity(Visit* visits, Index count, bool has_intervals)
      : first_(visits), end_(visits + count), has_intervals_(has_intervals) {}

  COGTRAJ_INLINE void propagate(double tolerance) {
    for (Visit* at = first_; at < end_; ++at) {
      // An interval starts as a point at its middle, or just past its only limit.
      const P width = at->interval * (at->upper - at->lower);
      const P open = family::kOpen / 2 - width;
      const P edge = select(at->lower + at->upper, at->upper, at->lower);
      at->precision =
          at->present / select(open, 4.0 * at->variance, at->variance + width * width * (1.0 / 12));
      at->shift = at->precision * select(open, edge, at->lower + 0.5 * width);
    }
    pool();
    if (Q > 0 && has_intervals_) {
      for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
        bool settled = true;
        for (Visit* at = first_; at < end_; ++at) {
          // A narrow interval's factor hardly depends on the others, and is right at once.
          if (sweep > 0 && !at->responsive) continue;
          const bool changed = any_negative(tolerance - refine(*at));
          if (sweep == 0) at->responsive = changed;
          settled = settled && !changed;
        }
        if (settled) break;
      }
      pool();
    }
    P product = 1.0;
    for (Visit* at = first_; at < end_; ++at) {
      product *= conclude(*at);
      if (ends_batch(at - first_)) log_density += 0.5 * log(product), product = 1.0;
    }
  }

  // By Gauss-Hermite quadrature about the posterior that propagate() found.
  COGTRAJ_INLINE void integrate(const GaussHermite& rule, Visit* spare) {
    const Index count = end_ - first_;
    for (Index v = 0; v < count; ++v) {
      Visit& at = first_[v];
      at.on_lower = at.on_upper = at.on_variance = 0.0;
      at.on_loadings.fill(0.0);
      spare[v].precision = inverse_root(at.variance);
    }
    P total = 0.0;
    Effects first{};
    std::array<Effects, Q> second{};
    for (Index node = 0; node < rule.weights.size(); ++node) {
      Effects effects = mean;
      P exponent = -log_density - 0.5 * log_determinant_;
      for (int a = 0; a < Q; ++a) {
        for (int b = a; b < Q; ++b) effects[a] += root_[a][b] * rule.nodes(b, node);
        exponent -= 0.5 * effects[a] * effects[a];
      }
      P product = 1.0;
      for (Index v = 0; v < count; ++v) {
        const P& inverse_sd = spare[v].precision;
        const Match found = match(first_[v], dot(first_[v].loadings, effects), inverse_sd);
        store(found, inverse_sd, spare[v]);
        exponent += found.exponent;
        product *= found.mass;
        if (ends_batch(v)) exponent += log(product), product = 1.0;
      }
      const P weight = rule.weights[node] * exp(max(exponent, P(-200.0)));
      total += weight;
      for (int a = 0; a < Q; ++a) {
        first[a] += weight * effects[a];
        for (int b = 0; b < Q; ++b) second[a][b] += weight * effects[a] * effects[b];
      }
      for (Index v = 0; v < count; ++v) {
        Visit& at = first_[v];
        at.on_lower += weight * spare[v].on_lower;
        at.on_upper += weight * spare[v].on_upper;
        at.on_variance += weight * spare[v].on_variance;
        const P on_limits = weight * (spare[v].on_lower + spare[v].on_upper);
        for (int a = 0; a < Q; ++a) at.on_loadings[a] -= on_limits * effects[a];
      }
    }
    log_density += log(total);
    const P inverse = 1.0 / total;
    for (int a = 0; a < Q; ++a) mean[a] = first[a] * inverse;
    for (int a = 0; a < Q; ++a) {
      for (int b = 0; b < Q; ++b) covariance[a][b] = second[a][b] * inverse - mean[a] * mean[b];
    }
    for (Visit* at = first_; at < end_; ++at) {
      for (P* sum : {&at->on_lower, &at->on_upper, &at->on_variance}) *sum *= inverse;
      for (P& sum : at->on_loadings) sum *= inverse;
    }
  }

  // Without the Jacobians of points.
  P log_density = 0.0;
  // The posterior of the standard effects.
  Effects mean{};
  std::array<Effects, Q> covariance{};

 private:
  static constexpr int kMostSweeps = 30;

  // The fields of a NormalInterval, for any visit.
  struct Match {
    P mass, exponent, on_lower, on_upper, on_log_sd, shrinkage;
  };

  // A visit's random part given the other visits.
  struct Cavity {
    // The posterior covariance times its loadings.
    Effects direction;
    // `growth` is the ratio of the two variances. `inverse_sd` takes in the noise.
    P posterior_mean, posterior_variance, mean, variance, growth, inverse_sd;
  };

  // One log serves as many visits' factors as cannot underflow.
  COGTRAJ_INLINE bool ends_batch(Index v) const { return v % 6 == 5 || first_ + v + 1 == end_; }

  COGTRAJ_INLINE static P dot(const Effects& left, const Effects& right) {
    P total = 0.0;
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) total += left[a] * right[a];
    return total;
  }

  COGTRAJ_INLINE Match match(const Visit& at, const P& centre, const P& inverse_sd) const {
    const P z = at.present * (at.lower - centre) * inverse_sd;
    const Match point{select(-at.present + 0.5, kNormalPeak * inverse_sd, P(1.0)),
                      -0.5 * z * z,
                      -z,
                      0.0,
                      z * z - at.present,
                      at.present};
    if (!has_intervals_) return point;
    const NormalInterval<P> found(at.lower - centre, at.upper - centre, inverse_sd);
    const P test = 0.5 - at.interval;
    return {select(test, found.mass, point.mass),
            select(test, found.exponent, point.exponent),
            select(test, found.on_lower, point.on_lower),
            select(test, found.on_upper, point.on_upper),
            select(test, found.on_log_sd, point.on_log_sd),
            select(test, found.shrinkage, point.shrinkage)};
  }

  COGTRAJ_INLINE static void store(const Match& found, const P& inverse_sd, Visit& to) {
    to.on_lower = found.on_lower * inverse_sd;
    to.on_upper = found.on_upper * inverse_sd;
    to.on_variance = 0.5 * found.on_log_sd * inverse_sd * inverse_sd;
  }

  COGTRAJ_INLINE Cavity cavity(const Visit& at) const {
    Cavity result;
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) result.direction[a] =
        dot(covariance[a], at.loadings);
    result.posterior_mean = dot(mean, at.loadings);
    result.posterior_variance = dot(result.direction, at.loadings);
    const P left = 1.0 - at.precision * result.posterior_variance;
    result.growth = 1.0 / left;
    result.mean = (result.posterior_mean - at.shift * result.posterior_variance) * result.growth;
    result.variance = result.posterior_variance * result.growth;
    // Arranged so that it does not wait for the division.
    result.inverse_sd =
        left * inverse_root(left * (result.posterior_variance + at.variance * left));
    return result;
  }

  // Matches one visit's factor to its score, and returns how much that changed the posterior.
  COGTRAJ_INLINE P refine(Visit& at) {
    const Cavity rest = cavity(at);
    const Match found = match(at, rest.mean, rest.inverse_sd);
    const P curvature = found.shrinkage * rest.inverse_sd * rest.inverse_sd;
    const P slope = -(found.on_lower + found.on_upper) * rest.inverse_sd;
    // The next visit waits for the posterior, so no division is on the way to that.
    const P kept = 1.0 - curvature * rest.variance;
    const P pull = slope + curvature * rest.mean;
    const P narrowing = (curvature - at.precision * kept) * rest.growth;
    const P step = (pull - at.shift * kept) * rest.growth - narrowing * rest.posterior_mean;
    const P inverse = 1.0 / kept;
    at.precision = curvature * inverse;
    at.shift = pull * inverse;
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      mean[a] += step * rest.direction[a];
      COGTRAJ_UNROLLED for (int b = 0; b < Q; ++b) {
        covariance[a][b] -= narrowing * rest.direction[a] * rest.direction[b];
      }
    }
    return rest.posterior_variance * (abs(narrowing) + abs(step) * rest.inverse_sd);
  }

  // Finds the posterior from the factors, and the integral of their product.
  COGTRAJ_INLINE void pool() {
    std::array<Effects, Q> precision{};
    Effects shift{};
    for (const Visit* at = first_; at < end_; ++at) {
      COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
        shift[a] += at->shift * at->loadings[a];
        COGTRAJ_UNROLLED for (int b = a; b < Q; ++b) {
          precision[a][b] += at->precision * at->loadings[a] * at->loadings[b];
        }
      }
    }
    // Elimination makes the columns of root_ orthonormal under that precision.
    root_ = {};
    P determinant = 1.0;
    for (int a = 0; a < Q; ++a) root_[a][a] = 1.0;
    for (int a = 0; a < Q; ++a) {
      const P inverse = inverse_root(1.0 + precision[a][a]);
      determinant *= 1.0 + precision[a][a];
      for (int i = 0; i <= a; ++i) root_[i][a] *= inverse;
      for (int b = a + 1; b < Q; ++b) {
        const P overlap = precision[a][b] * inverse;
        for (int c = b; c < Q; ++c) precision[b][c] -= overlap * precision[a][c] * inverse;
        for (int i = 0; i <= a; ++i) root_[i][b] -= overlap * root_[i][a];
      }
    }
    for (int a = 0; a < Q; ++a) {
      for (int b = 0; b < Q; ++b) covariance[a][b] = dot(root_[a], root_[b]);
      mean[a] = dot(covariance[a], shift);
    }
    log_determinant_ = log(determinant);
    log_density = 0.5 * (dot(mean, shift) - log_determinant_);
  }

  // Puts a visit's score in place of its factor, and finds its derivatives. Returns the square of a
  // further factor of the density.
  COGTRAJ_INLINE P conclude(Visit& at) {
    const Cavity rest = cavity(at);
    const Match found = match(at, rest.mean, rest.inverse_sd);
    store(found, rest.inverse_sd, at);
    const P left = 1.0 - at.precision * rest.posterior_variance;
    log_density += found.exponent - 0.5 * left *
                                        (at.shift * (at.shift * rest.variance + 2.0 * rest.mean) -
                                         at.precision * rest.mean * rest.mean);
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      at.on_loadings[a] = -(at.on_lower + at.on_upper) * mean[a] - at.precision * rest.direction[a];
    }
    return found.mass * found.mass * rest.growth;
  }

  Visit* const first_;
  Visit* const end_;
  const bool has_intervals_;
  // Upper triangular; times its transpose it is the covariance.
  std::array<Effects, Q> root_{};
  P log_determinant_ = 0.0;
};

}  // namespace cogtraj::mixture
