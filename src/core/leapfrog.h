#pragma once

#include "core/optimiser.h"
#include "core/random.h"

namespace cogtraj {

// Momentum and force are in the coordinates in which the metric is the identity.
struct PhasePoint {
  Vector position;
  Vector momentum;
  Vector force;
  double log_density = 0;

  double energy() const { return 0.5 * momentum.squaredNorm() - log_density; }
};

enum class StepResult {
  kWhole,         // one leapfrog step was accurate enough
  kRefined,       // it had to be split
  kIrreversible,  // the way back would be split differently, so the step cannot be used
  kDivergent      // no split was accurate enough
};

// What a sampler reports of one iteration.
struct Transition {
  double acceptance = 0;
  int steps = 0;
  int depth = 0;
  bool divergent = false;
  double energy = 0;
};

// Hamiltonian dynamics with a dense metric. A step that changes the energy too much is redone in
// 2, 4, 8, ... parts, so one step size serves both a narrow peak and the ridge that leads off it
// (Bou-Rabee, Carpenter, Kleppe and Liu's within-orbit adaptation).
class Leapfrog {
 public:
  // `root` times its transpose should be near the target's covariance.
  Leapfrog(Objective target, Matrix root);

  // The point at rest. Its log density is minus infinity if it is outside the target's domain.
  PhasePoint at(const Vector& position) const;
  // `direction` is 1 or -1. The point is usable only after a whole or a refined step.
  StepResult step(PhasePoint& point, double direction) const;

  const Matrix& root() const { return root_; }
  // Points made before this call have a stale force.
  void set_root(const Matrix& root) { root_ = root; }
  double step_size() const { return step_size_; }
  void set_step_size(double size) { step_size_ = size; }

 private:
  void evaluate(PhasePoint& point) const;
  // Whether the energy stayed within tolerance.
  bool integrate(PhasePoint& point, double time, int parts) const;

  Objective target_;
  Matrix root_;
  double step_size_;
};

// A root for Leapfrog from the target's curvature at `position`.
Matrix curvature_root(const Objective& target, const Vector& position);

}  // namespace cogtraj
