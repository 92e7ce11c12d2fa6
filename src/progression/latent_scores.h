#pragma once

#include <array>

#include "core/normal_interval.h"
#include "progression/covariance.h"

namespace cogtraj::progression {

// A pack of people's scores as points and intervals on the latent scale.
//
// Given the shift, expectation propagation replaces each interval by a Gaussian pseudo-score with
// a variance of its own, so that the Gaussian model's filter and gradient apply to it.
template <class P>
class LatentScores {
 public:
  // One outcome at one visit.
  struct Site {
    std::array<Index, P::width> codes;
    // Ones and zeros.
    P point, interval;
    bool has_intervals;
    P lower, upper;
    // The point or pseudo-score, its mean, and the next pseudo-score with its variance.
    P score, mean, next_score, next_variance;
    // The derivative of the log-likelihood in the upper limit.
    P on_upper;
  };

  COGTRAJ_INLINE LatentScores(const std::vector<family::Limits>& all, Index cells)
      : limits(all), sites(all.empty() ? 0 : cells), variances_(sites.size()) {}

  COGTRAJ_INLINE void load(const Panel::Window<P>& window, const Columns& columns,
                           const Parameters& parameters) {
    has_intervals = false;
    log_jacobian = least_determinant = 0.0;
    best_ = 1e300;
    for (Index outcome = 0; outcome < parameters.model.outcomes; ++outcome) {
      const double log_noise = std::log(kTwoPi * parameters.noise_variance(outcome));
      for (Index visit = 0; visit < window.visits; ++visit) {
        Site& site = sites[outcome * window.visits + visit];
        const P codes = window(visit, columns.codes + 2 * outcome);
        for (int lane = 0; lane < P::width; ++lane)
          site.codes[lane] = static_cast<Index>(codes[lane]);
        const P lower = gather<P>(limits[outcome].lower.data(), site.codes);
        const P upper = gather<P>(limits[outcome].upper.data(), site.codes);
        site.interval = window(visit, columns.codes + 2 * outcome + 1);
        site.point = window(visit, Columns::kScored + outcome) - site.interval;
        site.has_intervals = sum(site.interval) > 0;
        has_intervals = has_intervals || site.has_intervals;
        log_jacobian += site.point * upper;
        least_determinant += site.point * log_noise;

        // An interval starts as a point at its middle, or at its only limit.
        site.lower = select(0.5 - site.point - site.interval, lower, P(0.0));
        site.upper = select(0.5 - site.interval, upper, site.lower + 1.0);
        const P width = site.interval * (site.upper - site.lower);
        const P open = family::kOpen / 2 - width;
        const P edge = select(site.lower + site.upper, site.upper, site.lower);
        site.score = select(open, edge, site.lower + 0.5 * width);
        variances_[outcome * window.visits + visit] =
            select(open, P(1.0), width * width * (1.0 / 12));
      }
    }
  }

  // Refines the pseudo-scores, from those of the last call, once each site has its `mean` at the
  // standardised shift x. It leaves `covariance` as theirs, and returns -2 log-likelihood less
  // `least_determinant`.
  COGTRAJ_INLINE P propagate(const Panel::Window<P>& window, const Parameters& parameters,
                             ScoreCovariance<P>& covariance, P* work, const P& x) {
    const Index cells = parameters.model.outcomes * window.visits;
    for (int sweep = 0;; ++sweep) {
      covariance.factorise(window, parameters, variances_.data());
      for (Index i = 0; i < cells; ++i) work[i] = sites[i].score - sites[i].mean;
      P misfit = covariance.solve(work) + covariance.log_determinant() - least_determinant;
      P error = 0.0;
      for (Index outcome = 0; outcome < parameters.model.outcomes; ++outcome) {
        covariance.for_each_precision(outcome, [&](Index i, const P& precision) COGTRAJ_KERNEL {
          if (sites[i].has_intervals) misfit -= match(i, work[i], precision, error);
        });
      }
      // A node far below the best one needs less accuracy.
      const P depth = min(max(misfit + x * x + outer_misfit - best_, P(0.0)), P(100.0));
      const P allowed = min(tolerance * exp(0.25 * depth), P(0.3));
      if (!any_negative(allowed - error) || sweep == kMostSweeps) {
        misfit = max(misfit, P(0.0));
        best_ = min(best_, misfit + x * x + outer_misfit);
        return misfit;
      }
      // Sites that move together can overshoot, so late sweeps are damped.
      const double step = sweep < 4 ? 1 : 0.6;
      for (Index i = 0; i < cells; ++i) {
        if (sites[i].has_intervals) update(i, step);
      }
    }
  }

  const std::vector<family::Limits>& limits;
  AlignedArray<Site> sites;
  bool has_intervals = false;
  P log_jacobian = 0.0;
  // What the points' noise alone would give.
  P least_determinant = 0.0;
  // For the largest error in a moment. The log-likelihood's is about its square.
  double tolerance = 3e-3;
  // What any random pace adds to every node's misfit.
  P outer_misfit = 0.0;

 private:
  static constexpr int kMostSweeps = 40;

  // Finds a site's next pseudo-score, from its part of V^-1 residuals and of V^-1's diagonal.
  // Returns twice the log of its interval's probability over its pseudo-score's density.
  COGTRAJ_INLINE P match(Index i, const P& solved, const P& diagonal, P& error) {
    Site& site = sites[i];
    const P test = 0.5 - site.interval;
    const P precision = select(test, diagonal, P(1.0));
    const P total = 1.0 / precision;
    // The latent value, given all the other scores.
    const P mean = site.score - solved * total;
    const P variance = max(total - variances_[i], 1e-9 * total);
    const P inverse_sd = inverse_root(variance);
    const P sd = variance * inverse_sd;
    const NormalInterval<P> found(site.lower - mean, site.upper - mean, inverse_sd);
    const P shrinkage = max(found.shrinkage, P(1e-6));
    const P inverse = 1.0 / shrinkage;
    site.next_score = select(test, mean + sd * found.on_mean() * inverse, site.score);
    site.next_variance = site.interval * variance * (inverse - 1.0);
    site.on_upper = site.interval * found.on_upper * inverse_sd;
    // Far along the curve its slope is about its height, and the gradient has that times `solved`.
    const P gap = abs(found.on_mean() - sd * solved) * max(0.2 * abs(site.mean), P(1.0)) +
                  abs(shrinkage - variance * precision);
    error = max(error, site.interval * gap);
    return site.interval * (2.0 * found.exponent + solved * solved * total +
                            log(kTwoPi * total * found.mass * found.mass));
  }

  COGTRAJ_INLINE void update(Index i, double step) {
    Site& site = sites[i];
    const P before = (1 - step) / (variances_[i] + 1e-12),
            after = step / (site.next_variance + 1e-12);
    const P variance = 1.0 / (before + after);
    site.score += (site.next_score - site.score) * after * variance;
    variances_[i] = site.interval * variance;
  }

  // Each pseudo-score's variance beyond the noise's.
  AlignedArray<P> variances_;
  P best_ = 0.0;
};

}  // namespace cogtraj::progression
