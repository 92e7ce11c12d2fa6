#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/task_runner.h"
#include "core/types.h"

// What a model supplies to the maximum-likelihood driver. A "point" is the vector of unbounded
// coordinates, each of order one, that the optimiser moves.

namespace cogtraj::likelihood {

// Why a maximum is not a proper solution. R's `run_statuses` lists these in the same order.
enum class Flaw : std::uint8_t { kNone, kCollapsed, kTooSmall, kDuplicate, kFailed };

struct Evaluation {
  double value = 0;
  Vector gradient;
  // The cross-product of the people's scores, a guess at the information; empty unless asked for.
  Matrix score_products;
  // What it cost, in usual evaluations, for a model whose cost depends on the point.
  double work = 0;
  // False if an integral did not reach its accuracy.
  bool accurate = true;
};

struct Constraints {
  // equations * point = targets. A target of NaN is whatever the start gives.
  Matrix equations;
  Vector targets;

  // An estimate that is held at a value, and is not linear in the point.
  struct Held {
    Index row;
    double value;
    bool on_log_scale;
  };
  std::vector<Held> nonlinear;

  bool empty() const { return targets.size() == 0 && nonlinear.empty(); }
};

// How the optimiser is best run on a model.
struct Tuning {
  // BFGS restarts from the score products after so many iterations, plus a multiple of those done.
  int first_restart;
  int restart_growth;
  // A share of their diagonal and a constant, added to it to cover scores that vanish.
  double relative_ridge;
  double ridge;
  double max_step;
  // The information comes from differences of the gradient, over so many standard errors.
  double difference_step;
  bool central_differences;
  // How far the value may stray from the integral of the gradient.
  double noise;
};

class PersonModel {
 public:
  PersonModel(Constraints held, Tuning suited, TaskRunner& tasks)
      : constraints(std::move(held)), tuning(suited), runner(tasks) {}
  PersonModel(const PersonModel&) = default;
  PersonModel& operator=(const PersonModel&) = delete;
  virtual ~PersonModel() = default;

  // The weighted sum of the people's log-likelihoods.
  virtual Evaluation evaluate(const Vector& point, bool with_score_products) const = 0;
  // Each person's gradient, times their weight, in a row.
  virtual Matrix scores(const Vector& point) const = 0;
  // The rows of the parameter table, on the user's scale.
  virtual Vector estimates(const Vector& point) const = 0;
  virtual Flaw flaw(const Vector& /*point*/) const { return Flaw::kNone; }
  // The model whose gradient is differenced for the information, which may be a cheaper one.
  virtual const PersonModel& for_curvature() const { return *this; }

  Constraints constraints;
  Tuning tuning;
  TaskRunner& runner;
};

}  // namespace cogtraj::likelihood
