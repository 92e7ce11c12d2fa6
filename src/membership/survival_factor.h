#pragma once

#include "membership/workspace.h"
#include "survival/class_events.h"

namespace cogtraj::membership {

// The factor for a person's events under each profile. Without events, nothing here does anything.
class SurvivalFactor {
 public:
  explicit SurvivalFactor(const Panel& panel);

  void set(const Matrix& parameters);

  // Each starts on a block. The second also fills its last factor.
  void open(const Block& block);
  void fill(const Block& block, Workspace& work);

  // Divides the likelihood by the probability of no event before entry.
  void condition_on_entry(const Block& block, Workspace& work);

  // Uses the shares, and what the calls above left.
  void add_gradient(const Block& block, Workspace& work);

 private:
  using Events = survival::ClassEvents;

  Lanes& exchange(Index k, Index slot) { return memory_[k * Events::kPerClass + slot]; }

  const Model& model_;
  const survival::Episodes* episodes_;
  std::optional<survival::Hazards> hazards_;
  LaneArray memory_;
};

}  // namespace cogtraj::membership
