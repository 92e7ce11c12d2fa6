#pragma once

#include "membership/workspace.h"

namespace cogtraj::membership {

// The ordered logistic model of a visit's state under each profile.
class VisitFactors {
 public:
  explicit VisitFactors(const Panel& panel);

  // False if the gaps are too wide to compute with.
  bool set(const Matrix& parameters);
  void fill(const Block& block, Workspace& work);
  // Uses the shares, and what the last fill() left.
  void add_gradient(const Block& block, Workspace& work);

 private:
  Model model_;
  Matrix parameters_;
  // A row per threshold: exp(its distance from the first), and the rise in that from the last one.
  Matrix odds_;
  Matrix odds_rise_;
  // The slope of a factor's log in the logit at its state's lower threshold, and minus that at its
  // upper one.
  LaneArray lower_pull_;
  LaneArray upper_pull_;
};

// The profiles in order of their mean probability, over the visits, of the highest or lowest state.
Matrix slowest_first(const Panel& panel, const Matrix& parameters, bool highest);

}  // namespace cogtraj::membership
