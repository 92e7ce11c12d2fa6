#pragma once

#include <vector>

#include "core/lanes.h"
#include "core/parameter_table.h"
#include "survival/hazards.h"

namespace cogtraj::survival {

// How a maximum-likelihood model moves its hazards.
//
// A Weibull's coordinates are the log of its shape's excess over a floor, and its log hazard at a
// typical time. Those of a basis are the roots of its weights, so that zero is an ordinary point.
// Both are relative to the cause's crude rate, and hold at the mean of the covariates.

// Where those coordinates are in a parameter table.
struct HazardLayout {
  HazardLayout(const ParameterTable& table, Index classes);

  // The baselines' coordinates for a constant hazard at the crude rate.
  Vector start() const;
  // Those of class k, with any hazard ratios taken into them; and the reverse, given the first's.
  Vector of_class(const Vector& point, Index k) const;
  void set_class(Vector& point, Index k, const Vector& own, const Vector& first) const;
  // Lifts hazards that are next to zero, since a search that starts there would stay there.
  void leave_boundaries(Vector& own) const;

  bool weibull;
  // The sizes of a class's blocks. Only proportional hazards have ratios.
  Index baselines, ratios, effects, associations;
  Index effects_at, associations_at;
  std::vector<Index> baselines_at, ratios_at;

 private:
  double log_level(const Vector& own, Index j) const;
};

struct HazardScaling {
  Form form;
  Vector log_rates;
  // The mean and SD of the log times of the events.
  double log_time, log_time_sd;
  // The covariates' means and SDs, and the unit of a lead.
  Vector centre, sd;
  double lead_unit;
  double first_entry;

  // Each changes only the hazards' rows. The user's baselines hold at covariates of zero, and for
  // somebody whose lead is `lead_centre` below the one that the coordinates count from.
  void to_estimates(const HazardLayout& at, const Vector& point, double lead_centre,
                    Vector& estimates) const;
  void to_point(const HazardLayout& at, const Vector& estimates, double lead_centre,
                Vector& point) const;

  // Whether a Weibull is on a ridge that leads to no maximum. It may close in on the time of one
  // event. Or it may take nearly all of a class before anybody enters, while the class's share at
  // the origin grows to make up for it.
  bool is_degenerate(const HazardLayout& at, const Vector& point) const;
};

// The hazards at a point, for covariates that have been centred and scaled.
struct HazardPoint {
  HazardPoint(const HazardScaling& scaling, const HazardLayout& at, const Vector& point);

  // The derivative of a parameter, counted through all the classes, in a coordinate.
  struct Link {
    Index coordinate;
    Index parameter;
    double weight;
  };

  // Moves a gradient in the parameters into kLanes rows of `scores`, and leaves it zero.
  void move_scores(LaneArray& gradient, Matrix& scores, Index first_row) const;

  std::vector<Link> links;
  Hazards hazards;
};

}  // namespace cogtraj::survival
