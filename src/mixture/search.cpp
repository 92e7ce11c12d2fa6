#include "mixture/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "likelihood/feasible_set.h"
#include "mixture/em.h"
#include "mixture/starts.h"

namespace cogtraj::mixture {

namespace {

void run_em(const Likelihood& model, Parameters& parameters, int iterations) {
  for (int step = 0; step < iterations; ++step) em_step(model, parameters);
}

std::optional<Vector> nearest_feasible(const Likelihood& model, const Parameters& parameters) {
  return likelihood::FeasibleSet(model, encode(model.shape, parameters)).origin();
}

// Constraints name classes, but a start's labels are arbitrary. They are shuffled, and for half of
// the starts then swapped wherever that lets the constraints cost less.
void choose_labels(const Likelihood& model, Parameters& parameters, RandomStream& random) {
  std::vector<ClassParameters>& classes = parameters.classes;
  for (Index k = 1; k < model.shape.classes; ++k) {
    std::swap(classes[k], classes[random.below(k + 1)]);
  }
  if (random.uniform() < 0.5) return;
  const auto constrained_value = [&] {
    const std::optional<Vector> point = nearest_feasible(model, parameters);
    return point ? model.evaluate(*point, false).value : Solution().log_likelihood;
  };
  double best = constrained_value();
  for (Index k = 1; k < model.shape.classes; ++k) {
    for (Index j = 0; j < k; ++j) {
      std::swap(classes[j], classes[k]);
      const double value = constrained_value();
      if (!(value > best)) std::swap(classes[j], classes[k]);
      best = std::fmax(best, value);
    }
  }
}

void sort_by_size(const Likelihood& model, Parameters& parameters) {
  Expectations expected = model.describe(parameters);
  for (Index j = 0; j < model.shape.classes; ++j) {
    for (Index k = j + 1; k < model.shape.classes; ++k) {
      if (expected.classes[k].size <= expected.classes[j].size) continue;
      Parameters swapped = parameters;
      std::swap(swapped.classes[j], swapped.classes[k]);
      const std::optional<Vector> nearest = nearest_feasible(model, swapped);
      if (!nearest || (*nearest - encode(model.shape, swapped)).norm() > 1e-7) continue;
      parameters = swapped;
      std::swap(expected.classes[j], expected.classes[k]);
    }
  }
}

// Holds the coordinates that have no curvature to measure: the spare scale of proportional
// covariances, and residual variances of zero, where it is lost in rounding error.
void hold_settled(Likelihood& model, const Vector& point) {
  const auto hold = [&](Index coordinate) { model.hold(coordinate, point[coordinate]); };
  const Shape& shape = model.shape;
  if (shape.scales > 0) {
    Index largest = 0;
    point.segment(shape.at[0].scale, shape.scales).cwiseAbs().maxCoeff(&largest);
    hold(shape.at[largest].scale);
  }
  for (Index k = 0; k < shape.residuals; ++k) {
    for (Index j = shape.at[k].residual; j < shape.at[k].residual + shape.levels; ++j) {
      if (residual_variance(point[j]) < kZeroVariance) hold(j);
    }
  }
}

}  // namespace

Solution fit_one_class(const Likelihood& likelihood) {
  const Likelihood single = likelihood.with_one_class();
  const Shape& shape = single.shape;
  const ClassParameters even{Vector::Zero(shape.own),
                             0.5 * Matrix::Identity(shape.effects, shape.effects),
                             1,
                             Vector::Constant(shape.levels, 0.5),
                             Vector::Zero(shape.predictors),
                             shape.hazards.start()};
  const Scaling& scaling = single.inputs.scaling;
  Parameters start = decode(shape, Vector::Zero(shape.size()));
  start.classes = {even};
  for (Index m = 0; m < shape.outcomes; ++m) {
    start.link.segment(scaling.first_link(m), scaling.families[m].start.size()) =
        scaling.families[m].start;
  }
  start.loadings = scaling.directions.tail(shape.loadings);
  start.specific_sds.fill(0.4);
  start.serial_sds.fill(0.4);
  const auto run_from = [&](double log_decay) {
    Parameters moved = start;
    moved.log_decays.fill(log_decay);
    run_em(single, moved, 6);
    return find_maximum(single, encode(shape, moved), single.inputs.plan.final_run);
  };
  Solution lasting = run_from(-1.5);
  if (shape.decays == 0) return lasting;
  // Correlation that lasts for one visit and for several may each give a maximum.
  const Solution brief = run_from(0.5);
  return brief.beats(lasting) ? brief : lasting;
}

Solution refit(const Likelihood& likelihood, const Vector& solution) {
  Parameters start = decode(likelihood.shape, solution);
  leave_boundaries(likelihood.shape, start);
  return find_maximum(likelihood, encode(likelihood.shape, start),
                      likelihood.inputs.plan.final_run);
}

likelihood::Multistart make_searches(const Likelihood& likelihood, const Vector& one_class_point,
                                     const std::optional<Parameters>& base,
                                     const RandomStream& random) {
  const Vector link = decode(likelihood.shape.with_classes(1), one_class_point).link;
  const auto gaussian = std::make_shared<const Likelihood>(likelihood.with_stand_ins(link));
  const auto maker = std::make_shared<const StartMaker>(*gaussian, one_class_point);
  const auto draw = [&likelihood, gaussian, maker, base, link](
                        Index search, Index round, const Vector& best, RandomStream& draws) {
    // A round keeps to one move, since the short runs would always favour the same one.
    const auto move = static_cast<Move>((search + round) % kMoves);
    std::optional<Parameters> from = search % 2 == 0 ? base : std::nullopt;
    if (best.size() > 0) from = decode(likelihood.shape, best);
    Parameters start = from ? maker->vary(*from, move, draws) : maker->fresh(draws);
    start.link = link;
    run_em(*gaussian, start, likelihood.inputs.em_iterations);
    if (!likelihood.constraints.empty()) choose_labels(likelihood, start, draws);
    return encode(likelihood.shape, start);
  };
  return {likelihood, draw, likelihood.inputs.plan, random};
}

likelihood::Estimate conclude(const Likelihood& likelihood, const Vector& solution,
                              const IntVector& order, bool with_scores) {
  likelihood::Stopping closely = likelihood.inputs.plan.final_run;
  const bool smooth = !likelihood.inputs.scaling.has_latent_scores();
  if (smooth) closely.tolerance = 1e-11;
  const Solution polished = find_maximum(likelihood, solution, closely);
  // Quadrature is slow, and moves a proper maximum only a little.
  if (!smooth) closely = {std::min(closely.max_iterations, 60), 1e-8};
  if (polished.flaw != Flaw::kNone) return {polished, {}};
  const Parameters before = decode(likelihood.shape, polished.point);
  Parameters after = before;
  for (Index k = 0; k < order.size(); ++k) after.classes[k] = before.classes[order[k]];
  if (order.size() == 0) sort_by_size(likelihood, after);
  const Vector point = encode(likelihood.shape, after);
  Likelihood settled = likelihood.exactly(point);
  hold_settled(settled, point);
  return confirm_maximum(settled, point, closely, with_scores);
}

}  // namespace cogtraj::mixture
