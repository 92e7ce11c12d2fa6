#include "core/no_u_turn.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace cogtraj {

namespace {

// Consecutive points of an orbit, from the `near` end to the `far` one, at which it grows.
struct Subtree {
  Vector near_momentum;
  Vector far_momentum;
  Vector momentum_sum;
  PhasePoint chosen;
  double log_weight;
};

bool no_u_turn(const Vector& one_end, const Vector& other_end, const Vector& momentum_sum) {
  return one_end.dot(momentum_sum) > 0 && other_end.dot(momentum_sum) > 0;
}

class Orbit {
 public:
  Orbit(const Leapfrog& dynamics, RandomStream& random, double energy)
      : dynamics_(dynamics), random_(random), start_energy_(energy) {}

  // The next 2^depth points past `edge`, which moves along. Nothing if they turn back or fail.
  std::optional<Subtree> grow(PhasePoint& edge, double direction, int depth) {
    if (depth == 0) return step(edge, direction);
    std::optional<Subtree> near = grow(edge, direction, depth - 1);
    if (!near) return std::nullopt;
    std::optional<Subtree> far = grow(edge, direction, depth - 1);
    if (!far || !join(*near, *far, false)) return std::nullopt;
    return near;
  }

  // Extends `near` by `far`, and returns whether the whole is still free of a U-turn.
  bool join(Subtree& near, Subtree& far, bool favour_far) {
    const double log_total = std::max(near.log_weight, far.log_weight) +
                             std::log1p(std::exp(-std::abs(near.log_weight - far.log_weight)));
    const double rival = favour_far ? near.log_weight : log_total;
    if (random_.uniform() < std::exp(far.log_weight - rival)) near.chosen = std::move(far.chosen);
    near.log_weight = log_total;

    // A turn can hide at the seam, so each half is also tried with one point of the other.
    const bool open =
        no_u_turn(near.near_momentum, far.near_momentum, near.momentum_sum + far.near_momentum) &&
        no_u_turn(near.far_momentum, far.far_momentum, near.far_momentum + far.momentum_sum);
    near.momentum_sum += far.momentum_sum;
    near.far_momentum = far.far_momentum;
    return open && no_u_turn(near.near_momentum, near.far_momentum, near.momentum_sum);
  }

  Transition report(int depth, double energy) const {
    return {acceptance_sum_ / steps_, steps_, depth, divergent_, energy};
  }

 private:
  std::optional<Subtree> step(PhasePoint& edge, double direction) {
    const StepResult result = dynamics_.step(edge, direction);
    ++steps_;
    divergent_ = result == StepResult::kDivergent;
    if (divergent_ || result == StepResult::kIrreversible) return std::nullopt;
    const double log_weight = start_energy_ - edge.energy();
    // A refined step counts as rejected, or tuning would let the step size grow without bound.
    if (result == StepResult::kWhole) acceptance_sum_ += std::min(1.0, std::exp(log_weight));
    return Subtree{edge.momentum, edge.momentum, edge.momentum, edge, log_weight};
  }

  const Leapfrog& dynamics_;
  RandomStream& random_;
  double start_energy_;
  double acceptance_sum_ = 0;
  int steps_ = 0;
  bool divergent_ = false;
};

}  // namespace

NoUTurnSampler::NoUTurnSampler(Leapfrog dynamics, const Vector& start,
                               const NoUTurnSettings& settings)
    : dynamics_(std::move(dynamics)),
      warm_up_(settings.warm_up, settings.acceptance, WarmUp::Target::kFixed, start.size()),
      point_(dynamics_.at(start)),
      max_depth_(settings.max_depth) {}

Transition NoUTurnSampler::advance(RandomStream& random) {
  point_.momentum = random.normals(point_.position.size());
  Orbit orbit(dynamics_, random, point_.energy());
  Subtree whole{point_.momentum, point_.momentum, point_.momentum, point_, 0};
  PhasePoint near_edge = point_;
  PhasePoint far_edge = point_;
  double direction = 1;
  int depth = 0;
  while (depth < max_depth_) {
    if (random.uniform() < 0.5) {
      direction = -direction;
      std::swap(near_edge, far_edge);
      std::swap(whole.near_momentum, whole.far_momentum);
    }
    std::optional<Subtree> further = orbit.grow(far_edge, direction, depth);
    if (!further) break;
    ++depth;
    if (!orbit.join(whole, *further, true)) break;
  }

  point_ = std::move(whole.chosen);
  const Transition transition = orbit.report(depth, point_.energy());
  if (warm_up_.learn(point_, transition.acceptance, dynamics_)) {
    point_ = dynamics_.at(point_.position);
  }
  return transition;
}

}  // namespace cogtraj
