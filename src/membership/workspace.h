#pragma once

#include "membership/panel.h"

namespace cogtraj::membership {

// What the stages of the likelihood hand each other while they work on one block.
struct Workspace {
  explicit Workspace(const Panel& panel)
      : profiles(panel.model.profiles),
        probability(panel.most_factors * profiles),
        share(panel.most_factors * profiles),
        concentration(profiles),
        concentration_score(profiles),
        gradient(panel.model.size()) {}

  Index profiles;
  Index factors = 0;
  // Factor by factor: its probability under each profile, up to a constant that is in the log
  // likelihood already, and the posterior probability that it came from that profile.
  LaneArray probability;
  LaneArray share;
  // The Dirichlet parameters, their sum, and the derivatives of the log likelihood by their logs.
  LaneArray concentration;
  Lanes total_concentration;
  LaneArray concentration_score;
  Lanes log_likelihood;
  // Laid out as a draw is, and summed over the blocks so far.
  LaneArray gradient;
};

}  // namespace cogtraj::membership
