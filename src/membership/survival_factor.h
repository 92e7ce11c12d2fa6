#pragma once

#include "membership/workspace.h"

namespace cogtraj::membership {

// The model of the time of death under each profile.
class SurvivalFactor {
 public:
  explicit SurvivalFactor(const Model& model) : model_(model), at_exit_(model.profiles) {}

  void set(const Matrix& parameters);
  // Fills the block's last factor.
  void fill(const Block& block, Workspace& work);
  // Uses the shares, and what the last fill() left.
  void add_gradient(const Block& block, Workspace& work) const;
  // Divides the likelihood by the probability of being alive at entry, and adds to the gradient.
  void condition_on_entry(const Block& block, Workspace& work) const;

 private:
  Model model_;
  std::vector<Hazard<double>> hazards_;
  LaneArray at_exit_;  // each profile's cumulative hazard
};

}  // namespace cogtraj::membership
