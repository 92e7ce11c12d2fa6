#include "mixture/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linear_algebra.h"
#include "mixture/em.h"

namespace cogtraj::mixture {

namespace {

constexpr int kIterationsPerRestart = 60;
constexpr std::size_t kFinishesPerHeat = 3;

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
               const RandomStream& random)
    : likelihood_(likelihood), plan_(plan), maker_(likelihood, one_class_point), random_(random) {}

Solution Search::short_run(Parameters start) const {
  const Vector point = run_em(likelihood_, std::move(start), plan_.em_iterations);
  return judge(likelihood_, plan_, climb(likelihood_, point, plan_.short_iterations, 1e-3));
}

std::vector<Solution> Search::run_heat(Index heat, const Parameters* base) const {
  const bool varies =
      base != nullptr && (base->class_count() == likelihood_.shape.classes || heat % 2 == 0);
  std::vector<Solution> runs;
  for (Index start = heat; start < plan_.starts; start += plan_.finals) {
    RandomStream random = random_.child(start);
    const Solution run = short_run(varies ? maker_.vary(*base, random) : maker_.fresh(random));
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
