#pragma once

#include "membership/workspace.h"

namespace cogtraj::membership {

// The probability of each visit's observed state under each profile, and its gradient.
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
  // The derivative of a factor's log by the logit at its state's lower threshold, and minus that at
  // its upper one.
  LaneArray lower_score_;
  LaneArray upper_score_;
};

}  // namespace cogtraj::membership
