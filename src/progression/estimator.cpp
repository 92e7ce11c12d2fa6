#include "progression/estimator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/linear_algebra.h"
#include "core/optimiser.h"
#include "progression/chart.h"
#include "progression/likelihood.h"

namespace cogtraj::progression {

namespace {

// The log-likelihood in the free directions. It remembers its last point, which each stage of the
// search asks for again.
class Surface {
 public:
  Surface(const Panel& panel, const Model& model, const Search& search, TaskRunner& runner)
      : panel_(panel),
        model_(model),
        search_(search),
        runner_(runner),
        origin_(to_coordinates(model, search.start)) {
    if (search.straighten) straighten(model, origin_);
  }

  const Likelihood& at(const Vector& point, bool with_outer_scores = false) {
    const bool known = evaluations_ > 0 && point == point_;
    if (known && (!with_outer_scores || last_.outer_scores.size() > 0)) return last_;
    const auto [parameters, jacobian] = locate(point);
    const Matrix& freedom = search_.freedom;
    point_ = point;
    last_ = log_likelihood(panel_, {model_, parameters}, with_outer_scores, runner_);
    last_.gradient = freedom.transpose() * (jacobian.transpose() * last_.gradient);
    if (with_outer_scores) {
      const Matrix directions = jacobian * freedom;
      last_.outer_scores = directions.transpose() * last_.outer_scores * directions;
    }
    ++evaluations_;
    work_ += std::max(1.0, last_.nodes / 100);
    runner_.advance();
    return last_;
  }

  Optimum climb(const Vector& from, const Matrix& inverse_curvature, int iterations) {
    const Objective objective = [&](const Vector& point, Vector& gradient) {
      // Degenerate data need ever finer grids and ever longer line searches, so work is limited
      // too.
      if (exhausted() && point != from) return -std::numeric_limits<double>::infinity();
      gradient = at(point).gradient;
      return last_.value;
    };
    return maximise(objective, from, {iterations, search_.tolerance, 1.0}, inverse_curvature);
  }

  ChartPoint locate(const Vector& point) const {
    return from_coordinates(model_, origin_ + search_.freedom * point);
  }
  bool exhausted() const { return work_ > 50 + 3.0 * search_.max_iterations; }
  int evaluations() const { return evaluations_; }

 private:
  const Panel& panel_;
  const Model& model_;
  const Search& search_;
  TaskRunner& runner_;
  Vector origin_;
  Vector point_;
  Likelihood last_{};
  int evaluations_ = 0;
  double work_ = 0;
};

// BFGS, restarted ever less often from the outer product of the scores. That product tracks the
// curvature while it changes fast, and BFGS corrects it where the model does not quite hold.
Optimum approach(Surface& surface, const Search& search) {
  Optimum best{Vector::Zero(search.freedom.cols()), 0, {}, {}, 0, false};
  for (int used = 0, round = 3; !best.converged; used += round, round *= 3) {
    const Likelihood& here = surface.at(best.point, true);
    const double before = best.value = here.value;
    if (!std::isfinite(here.value) || !here.outer_scores.allFinite()) break;
    // The ridge keeps steps short along directions that the scores say nothing about.
    const Matrix ridge = 1e-3 * Matrix::Identity(best.point.size(), best.point.size());
    const int iterations = std::min(round, search.max_iterations - used);
    best = surface.climb(best.point, invert_regularised(here.outer_scores + ridge), iterations);
    const bool stalled = best.iterations < iterations && best.value < before + 1e-4;
    if (stalled || surface.exhausted() || used + round >= search.max_iterations) break;
  }
  return best;
}

// The observed information's eigenvalues along its eigenvectors, which are scaled to about one
// standard error. Differencing along such directions is accurate however correlated the estimates.
std::optional<Spectrum> information_at(Surface& surface, const Optimum& optimum) {
  const Spectrum guess = spectrum(optimum.inverse_curvature);
  const Matrix axes =
      guess.vectors * guess.values.cwiseAbs().cwiseSqrt().cwiseMin(1.0).cwiseMax(1e-7).asDiagonal();
  constexpr double kStep = 2e-3;
  Matrix drops(axes.rows(), axes.cols());
  for (Index k = 0; k < axes.cols(); ++k) {
    drops.col(k) = optimum.gradient - surface.at(optimum.point + kStep * axes.col(k)).gradient;
  }
  if (!drops.allFinite()) return std::nullopt;
  const Matrix along = axes.transpose() * drops / kStep;
  Spectrum information = spectrum(0.5 * (along + along.transpose()));
  information.vectors = axes * information.vectors;
  return information;
}

struct Confirmation {
  Matrix inverse_information;
  bool maximum = false;
};

// Climbs on until the observed information shows a maximum, or nothing more is gained.
Confirmation confirm(Surface& surface, const Search& search, Optimum& best) {
  constexpr double kFlat = 1e-6;
  Confirmation result;
  for (int attempt = 0; attempt < 4 && best.inverse_curvature.size() > 0; ++attempt) {
    const std::optional<Spectrum> information = information_at(surface, best);
    if (!information) break;
    const Vector inverse_values = information->values.cwiseAbs().cwiseMax(kFlat).cwiseInverse();
    result.inverse_information =
        information->vectors * inverse_values.asDiagonal() * information->vectors.transpose();
    const bool definite = information->values[0] > kFlat;
    const Vector newton = result.inverse_information * best.gradient;
    result.maximum = definite && newton.dot(best.gradient) < 1e-4;
    if (result.maximum && surface.at(best.point + newton).value > best.value) best.point += newton;
    if (result.maximum || !best.converged) break;

    // A standard deviation of zero has no gradient even when it should grow, so step off a saddle.
    const Vector from = best.point + (definite ? 0.0 : 0.1) * information->vectors.col(0);
    const Optimum next = surface.climb(from, result.inverse_information, search.max_iterations);
    if (!(next.value > best.value - 1e-5)) break;
    best = next;
  }
  return result;
}

}  // namespace

Estimate estimate(const Panel& panel, const Model& model, const Search& search,
                  TaskRunner& runner) {
  Surface surface(panel, model, search, runner);
  Optimum best = approach(surface, search);
  const Confirmation check =
      search.with_covariance ? confirm(surface, search, best) : Confirmation{};
  const auto [parameters, jacobian] = surface.locate(best.point);
  Matrix covariance;
  if (check.inverse_information.size() > 0) {
    const Matrix directions = jacobian * search.freedom;
    covariance = directions * check.inverse_information * directions.transpose();
  }
  const Likelihood& last = surface.at(best.point);
  return {parameters,
          last.value,
          covariance,
          surface.evaluations(),
          best.converged || check.maximum,
          check.maximum,
          last.resolved};
}

}  // namespace cogtraj::progression
