#pragma once

#include "survival/episodes.h"

namespace cogtraj::survival {

// The events of a block of people in every class, for any model that mixes classes.
struct ClassEvents {
  // `memory` starts with these slots for each class. open() writes the log-likelihood and the log
  // probability of no event before entry, and close() reads the weight of each one's gradient.
  static constexpr Index kLikelihood = 0, kEntry = 1, kShare = 2, kEntryShare = 3, kPerClass = 4;

  static Index memory_size(const Episodes& episodes, Index classes);

  void open(Index block, Lanes* memory) const;
  // Adds the gradient in each class's parameters, which are `stride` slots apart.
  void close(Index block, Lanes* memory, Lanes* gradient, Index stride) const;

  const Episodes& episodes;
  const Hazards& hazards;
};

}  // namespace cogtraj::survival
