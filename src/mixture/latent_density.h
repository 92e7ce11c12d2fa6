#pragma once

#include <array>

#include "core/gauss_hermite.h"
#include "mixture/latent_score.h"

namespace cogtraj::mixture {

template <class P, int Q>
struct LatentVisit : LatentScore<P> {
  // The random part is these times standard normal effects.
  std::array<P, Q> loadings, on_loadings;
  bool responsive;
};

// A pack of people's density in one class, with Q random effects. propagate() matches the scores'
// factors one after another, and integrate() then removes its error.
template <class P, int Q>
class LatentDensity {
 public:
  using Visit = LatentVisit<P, Q>;
  using Effects = std::array<P, Q>;

  COGTRAJ_INLINE LatentDensity(Visit* visits, Index count, bool has_intervals)
      : first_(visits), end_(visits + count), has_intervals_(has_intervals) {}

  COGTRAJ_INLINE void propagate(double tolerance) {
    for (Visit* at = first_; at < end_; ++at) at->start_factor();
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
    LogProduct<P> squares;
    for (Visit* at = first_; at < end_; ++at) squares.times(conclude(*at));
    log_density += 0.5 * squares.value();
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
      LogProduct<P> masses;
      for (Index v = 0; v < count; ++v) {
        const P& inverse_sd = spare[v].precision;
        const Match<P> found =
            first_[v].match(dot(first_[v].loadings, effects), inverse_sd, has_intervals_);
        spare[v].store(found, inverse_sd);
        exponent += found.exponent;
        masses.times(found.mass);
      }
      const P weight = rule.weights[node] * exp(max(exponent + masses.value(), P(-200.0)));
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
  COGTRAJ_INLINE static P dot(const Effects& left, const Effects& right) {
    P total = 0.0;
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) total += left[a] * right[a];
    return total;
  }

  // `direction` gets the posterior covariance times the visit's loadings.
  COGTRAJ_INLINE Cavity<P> cavity(const Visit& at, Effects& direction) const {
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) direction[a] = dot(covariance[a], at.loadings);
    return {at, dot(mean, at.loadings), dot(direction, at.loadings)};
  }

  // Matches one visit's factor to its score, and returns how much that changed the posterior.
  COGTRAJ_INLINE P refine(Visit& at) {
    Effects direction;
    const Cavity<P> rest = cavity(at, direction);
    const Refinement<P> next(at, rest, at.match(rest.mean, rest.inverse_sd, has_intervals_));
    at.precision = next.precision;
    at.shift = next.shift;
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      mean[a] += next.step * direction[a];
      COGTRAJ_UNROLLED for (int b = 0; b < Q; ++b) {
        covariance[a][b] -= next.narrowing * direction[a] * direction[b];
      }
    }
    return next.change;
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
    Effects direction;
    const Cavity<P> rest = cavity(at, direction);
    const Match<P> found = at.match(rest.mean, rest.inverse_sd, has_intervals_);
    at.store(found, rest.inverse_sd);
    log_density += rest.exponent(at, found);
    COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
      at.on_loadings[a] = -(at.on_lower + at.on_upper) * mean[a] - at.precision * direction[a];
    }
    return rest.square(found);
  }

  Visit* const first_;
  Visit* const end_;
  const bool has_intervals_;
  // Upper triangular; times its transpose it is the covariance.
  std::array<Effects, Q> root_{};
  P log_determinant_ = 0.0;
};

}  // namespace cogtraj::mixture
