#include "likelihood/driver.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "core/linear_algebra.h"
#include "core/optimiser.h"
#include "likelihood/feasible_set.h"

namespace cogtraj::likelihood {

namespace {

// One run of the optimiser, which moves an offset in the free coordinates.
class Run {
 public:
  // BFGS, restarted from the score products. They track the curvature while it changes fast, and
  // BFGS corrects them where the model does not quite hold.
  Run(const PersonModel& model, const Vector& start, const Stopping& stopping)
      : model_(model),
        start_(start),
        stopping_(stopping),
        feasible_(std::make_unique<FeasibleSet>(model, start)) {
    const Tuning& tuning = model.tuning;
    best_.point.setZero(feasible_->dimension());
    for (int used = 0;;) {
      int allowed = std::min(tuning.first_restart + tuning.restart_growth * used,
                             stopping.max_iterations - used);
      if (!model.constraints.nonlinear.empty()) {
        // Coordinates that solve such constraints well in one place may not in another.
        allowed = std::min(allowed, 10 + used / 2);
        if (used > 0) recentre();
      }
      const Evaluation& here = remember(best_.point, true);
      const double before = here.value;
      if (!std::isfinite(before) || !here.score_products.allFinite()) break;
      Matrix curvature = here.score_products;
      units_ = curvature.diagonal().cwiseMax(1.0);
      curvature.diagonal() =
          (1 + tuning.relative_ridge) * curvature.diagonal().array() + tuning.ridge;
      best_ = ascend(best_.point, invert_positive(curvature).value_or(Matrix()), allowed);
      flaw_ = model.flaw(point());
      used += allowed;
      const bool stalled = best_.iterations < allowed && best_.value < before + 1e-4;
      // A value that cannot be computed accurately has no maximum to close in on.
      if (!last_.accurate && best_.value < before + 1e-2) break;
      if (best_.converged || stalled || flaw_ != Flaw::kNone) break;
      if (exhausted() || used == stopping.max_iterations) break;
    }
  }

  Solution solution() {
    const Evaluation& last = remember(best_.point, false);
    if (!std::isfinite(last.value)) return {start_};
    return {point(),      last.value,        flaw_, best_.converged, last.accurate,
            evaluations_, best_.point.size()};
  }

  Information confirm(bool with_scores) {
    Information found;
    Vector newton;
    if (best_.point.size() == 0) return {Matrix(start_.size(), 0), {}, {}, 0, true};
    for (int attempt = 0; flaw_ == Flaw::kNone; ++attempt) {
      found = information();
      if (found.curvatures.size() == 0) return found;
      const Vector variances =
          found.curvatures.cwiseAbs().cwiseMax(kLeastInformation).cwiseInverse();
      const Matrix inverse =
          found.directions * variances.asDiagonal() * found.directions.transpose();
      newton = inverse * best_.gradient;
      const bool definite = found.curvatures.minCoeff() > kLeastInformation;
      found.gain = newton.dot(best_.gradient) / 2;
      found.confirmed = definite && found.gain < 5e-5;
      if (found.confirmed || !best_.converged || attempt == 3) break;

      // A standard deviation of zero has no gradient even when it should grow, so leave a saddle.
      const auto lowest = found.directions.col(0);
      const double step = definite ? 0 : 0.1 * std::min(std::sqrt(variances[0]), 1 / lowest.norm());
      const Optimum next = ascend(best_.point + step * lowest, inverse, stopping_.max_iterations);
      if (!(next.value > best_.value - 1e-5 - model_.tuning.noise)) break;
      best_ = next;
      flaw_ = model_.flaw(point());
    }
    if (flaw_ != Flaw::kNone) return {};
    found.directions = feasible_->tangents(point()) * found.directions;
    if (with_scores) found.scores = model_.scores(point()) * found.directions;
    if (found.confirmed) {
      best_.converged = true;
      if (remember(best_.point + newton, false).value > best_.value) best_.point += newton;
    }
    return found;
  }

 private:
  void recentre() {
    feasible_ = std::make_unique<FeasibleSet>(model_, point());
    best_.point.setZero(feasible_->dimension());
    last_offset_.reset();
  }

  Vector point() const { return feasible_->point(best_.point).value_or(start_); }

  Evaluation evaluate(const PersonModel& source, const Vector& offset, bool with_products) const {
    const std::optional<Vector> at = feasible_->point(offset);
    if (!at) return {std::nan(""), Vector::Constant(offset.size(), std::nan("")), {}};
    Evaluation result = source.evaluate(*at, with_products);
    if (model_.constraints.empty()) return result;
    const Matrix tangents = feasible_->tangents(*at);
    result.gradient = tangents.transpose() * result.gradient;
    if (with_products) {
      result.score_products = tangents.transpose() * result.score_products * tangents;
    }
    return result;
  }

  // Each stage of a run begins at the last point of the one before.
  const Evaluation& remember(const Vector& offset, bool with_products) {
    if (last_offset_ == offset && (!with_products || last_.score_products.size() > 0)) return last_;
    last_ = evaluate(model_, offset, with_products);
    last_offset_ = offset;
    ++evaluations_;
    work_ += last_.work;
    return last_;
  }

  // Degenerate data need ever finer grids and ever longer line searches, so work is limited too.
  bool exhausted() const { return work_ > 50 + 3.0 * stopping_.max_iterations; }

  Optimum ascend(const Vector& from, const Matrix& inverse_curvature, int iterations) {
    const Objective objective = [&](const Vector& offset, Vector& gradient) {
      if (exhausted() && offset != from) return std::nan("");
      gradient = remember(offset, false).gradient;
      return last_.value;
    };
    return maximise(objective, from,
                    {iterations, stopping_.tolerance, model_.tuning.max_step, model_.tuning.noise},
                    inverse_curvature);
  }

  // Differences of the gradient along axes of about one standard error, which are accurate however
  // correlated the estimates are. The lowest curvature comes first.
  Information information() const {
    Information result;
    const Spectrum guess = spectrum(best_.inverse_curvature);
    const Vector lengths = guess.values.cwiseAbs().cwiseSqrt().cwiseMin(1.0).cwiseMax(1e-7);
    const Matrix axes = guess.vectors * lengths.asDiagonal();
    const bool central = model_.tuning.central_differences;
    const double step = model_.tuning.difference_step;
    Matrix drops(axes.rows(), axes.cols());
    model_.runner.for_each(axes.cols(), [&](Index k) {
      const auto gradient = [&](double length) {
        return evaluate(model_.for_curvature(), best_.point + length * axes.col(k), false).gradient;
      };
      drops.col(k) = ((central ? gradient(-step) : best_.gradient) - gradient(step)) /
                     (central ? 2 * step : step);
    });
    if (!drops.allFinite()) return result;
    const Matrix along = axes.transpose() * drops;
    const Spectrum parts = spectrum(0.5 * (along + along.transpose()));
    result.directions = axes * parts.vectors;
    const Vector squares = result.directions.cwiseAbs2().transpose() * units_;
    result.directions *= squares.cwiseSqrt().cwiseInverse().asDiagonal();
    result.curvatures = parts.values.cwiseQuotient(squares);
    return result;
  }

  const PersonModel& model_;
  const Vector& start_;
  const Stopping stopping_;
  std::unique_ptr<FeasibleSet> feasible_;
  Optimum best_{};
  Flaw flaw_ = Flaw::kFailed;
  // About the information in each free coordinate alone.
  Vector units_;
  std::optional<Vector> last_offset_;
  Evaluation last_;
  int evaluations_ = 0;
  double work_ = 0;
};

}  // namespace

Solution find_maximum(const PersonModel& model, const Vector& start, const Stopping& stopping) {
  return Run(model, start, stopping).solution();
}

Estimate confirm_maximum(const PersonModel& model, const Vector& start, const Stopping& stopping,
                         bool with_scores) {
  Run run(model, start, stopping);
  Information information = run.confirm(with_scores);
  return {run.solution(), std::move(information)};
}

}  // namespace cogtraj::likelihood
