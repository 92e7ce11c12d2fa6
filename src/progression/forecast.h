#pragma once

#include "core/task_runner.h"
#include "progression/panel.h"
#include "progression/subtypes.h"

namespace cogtraj::progression {

// R's `forecast_targets` lists these in the same order.
enum class Target {
  // A row per person: the disease time at their marked visit or, with none, their stage plus shift;
  kStage,
  // the log of their pace there or, with none, its random part;
  kPace,
  // their probability of each subtype;
  kSubtype,
  // each outcome's random level;
  kLevel,
  // and the time at which each outcome's curve is read at zero, which is a change point.
  kChange,
  // A row per visit: its disease time;
  kTime,
  // and, for each outcome, the curve with no random effects,
  kCurve,
  // the person's own path given their scores,
  kPath,
  // and a new score on that path.
  kScore
};

constexpr bool is_by_person(Target target) { return target < Target::kTime; }

inline Index count_columns(const Model& model, Target target) {
  if (target == Target::kSubtype) return model.subtypes;
  return target < Target::kSubtype || target == Target::kTime ? 1 : model.outcomes;
}

struct Forecast {
  Matrix mean;
  Matrix sd;
  Matrix lower;
  Matrix upper;
};

// A `power` of 1 or 2 gives the mean of the score, or of its square, that goes with a curve or
// path.
Matrix forecast_mean(const Panel& panel, const Subtypes& subtypes, Target target,
                     TaskRunner& runner, int power = 0);

// With intervals that cover as `z` standard deviations do. They include the uncertainty of the
// parameters, whose covariance is `root * root'`, by the delta method.
Forecast forecast(const Panel& panel, const Model& model, const Vector& values, const Matrix& root,
                  Target target, double z, TaskRunner& runner);

// Each person's posterior of their lead, as the user's hazards count it, on `count` nodes, at each
// of some points. Both have a row per point, and a column per node within person.
struct Leads {
  Matrix values;
  Matrix weights;
};

Leads posterior_leads(const Panel& panel, const Model& model, const MatrixView& points, Index count,
                      TaskRunner& runner);

}  // namespace cogtraj::progression
