#pragma once

#include <vector>

#include "core/lanes.h"
#include "survival/hazards.h"

namespace cogtraj::survival {

// Each person's follow-up, in time from the origin.
struct FollowUp {
  VectorView entry;
  VectorView exit;
  // The number, from 1, of the hazard that would have ended it had they stayed well; or 0.
  VectorView status;
  MatrixView covariates;
  // Empty unless there is an integral over the time of an event that lies between these two.
  VectorView earliest;
  VectorView latest;
  // 1 for those who are known to have fallen ill.
  VectorView ill;
};

// Follow-up in blocks of people, with all that the hazards need of each time worked out once.
struct Episodes {
  Episodes(Form shape, const FollowUp& people);

  // The log weight of something that cannot have happened.
  static constexpr double kImpossible = -1e30;

  // A block's times: the entry, the exit, and then the nodes of the integral.
  static constexpr Index kEntry = 0;
  static constexpr Index kExit = 1;
  static constexpr Index kFirstNode = 2;

  // A block's slots: for each hazard 1 if it is the status, then the covariates, and then for each
  // time a log weight and its features. The exit's weight is that of having stayed well.
  struct Block {
    Index times = kFirstNode;
    bool delayed = false;
    LaneArray slots;
  };

  Index time_at(Index time) const { return form.hazards + form.covariates + time * per_time; }

  Form form;
  Index per_time;
  Index most_times = kFirstNode;
  std::vector<Block> blocks;
};

}  // namespace cogtraj::survival
