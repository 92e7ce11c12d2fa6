#include "mixture/search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/linear_algebra.h"
#include "mixture/em.h"

namespace cogtraj::mixture {

namespace {

constexpr int kIterationsPerRestart = 60;
constexpr std::size_t kFinishesPerHeat = 3;
// Log-likelihoods that differ by less are taken to be of one maximum.
constexpr double kSameMaximum = 0.01;

// BFGS, from the curvature that the people's scores suggest. The ridge covers coordinates whose
// scores vanish, as they do on a boundary.
Optimum climb(const Likelihood& likelihood, const Vector& point, int iterations, double tolerance) {
  Matrix curvature = likelihood.score_products(point);
  curvature.diagonal() = 1.01 * curvature.diagonal().array() + 1;
  OptimiserSettings settings;
  settings.max_iterations = iterations;
  settings.tolerance = tolerance;
  return maximise(likelihood.objective(), point, settings,
                  invert_positive(curvature).value_or(Matrix()));
}

Solution judge(const Likelihood& likelihood, const SearchPlan& plan, const Optimum& reached) {
  const Flaw flaw = std::isfinite(reached.value)
                        ? find_flaw(likelihood, plan.standards, reached.point)
                        : Flaw::kFailed;
  return {reached.point, reached.value, flaw, reached.converged};
}

Vector run_em(const Likelihood& likelihood, Parameters parameters, int iterations) {
  for (int step = 0; step < iterations; ++step) em_step(likelihood, parameters);
  return encode(likelihood.shape, parameters);
}

}  // namespace

Solution finish(const Likelihood& likelihood, const SearchPlan& plan, const Vector& point,
                double tolerance) {
  Solution result{point, 0, Flaw::kNone, false};
  for (int left = plan.max_iterations;;) {
    const int allowed = std::min(left, kIterationsPerRestart + static_cast<int>(point.size()));
    const Optimum reached = climb(likelihood, result.point, allowed, tolerance);
    result = judge(likelihood, plan, reached);
    left -= allowed;
    if (result.flaw != Flaw::kNone || reached.iterations < allowed || left == 0) return result;
  }
}

Solution refit(const Likelihood& likelihood, const SearchPlan& plan, const Vector& solution) {
  Parameters start = decode(likelihood.shape, solution);
  leave_boundaries(start);
  return finish(likelihood, plan, encode(likelihood.shape, start));
}

Solution fit_one_class(const Likelihood& likelihood, const SearchPlan& plan) {
  const Likelihood single = likelihood.with_classes(1);
  const Shape& shape = single.shape;
  const ClassParameters even{Vector::Zero(shape.own),
                             0.5 * Matrix::Identity(shape.effects, shape.effects), 1,
                             Vector::Constant(shape.levels, 0.5), Vector::Zero(shape.predictors)};
  return finish(single, plan, run_em(single, {Vector::Zero(shape.shared), {even}}, 6));
}

Search::Search(const Likelihood& likelihood, const SearchPlan& plan, const Vector& one_class_point,
               std::optional<Parameters> base, const RandomStream& random)
    : likelihood_(likelihood),
      plan_(plan),
      maker_(likelihood, one_class_point),
      base_(std::move(base)),
      random_(random) {}

Solution Search::short_run(Parameters start) const {
  const Vector point = run_em(likelihood_, std::move(start), plan_.em_iterations);
  return judge(likelihood_, plan_, climb(likelihood_, point, plan_.short_iterations, 1e-3));
}

std::vector<Solution> Search::run(Index number, Index patience) const {
  RandomStream random = random_.child(number);
  std::vector<Solution> runs;
  Solution best{{}, -std::numeric_limits<double>::infinity(), Flaw::kFailed, false};
  for (Index heat = 0, failures = -1; failures < patience; ++heat) {
    const bool varies = best.flaw == Flaw::kNone;
    // A heat keeps to one move, since the short runs would always favour the same one.
    const auto move = static_cast<Move>((number + heat) % kMoves);
    std::optional<Parameters> from = number % 2 == 0 ? base_ : std::nullopt;
    if (varies) from = decode(likelihood_.shape, best.point);
    for (Solution& run :
         run_heat([&] { return from ? maker_.vary(*from, move, random) : maker_.fresh(random); })) {
      run.varied = varies;
      runs.push_back(std::move(run));
    }
    const Solution& found = runs.back();
    const bool gains =
        found.flaw == Flaw::kNone && found.log_likelihood > best.log_likelihood + kSameMaximum;
    failures = gains ? 0 : failures + 1;
    if (gains) best = found;
  }
  return runs;
}

std::vector<Solution> Search::run_heat(const std::function<Parameters()>& draw_start) const {
  std::vector<Solution> runs;
  for (Index start = 0; start < plan_.heat_size; ++start) {
    const Solution run = short_run(draw_start());
    const auto is_worse = [&](const Solution& other) { return run.beats(other); };
    runs.insert(std::find_if(runs.begin(), runs.end(), is_worse), run);
    if (runs.size() > kFinishesPerHeat) runs.pop_back();
  }

  std::vector<Solution> finished;
  for (const Solution& run : runs) {
    finished.push_back(finish(likelihood_, plan_, run.point));
    if (finished.back().flaw == Flaw::kNone) break;
  }
  return finished;
}

}  // namespace cogtraj::mixture
