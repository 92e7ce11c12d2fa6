#pragma once

#include <vector>

#include "mixture/scaling.h"

// However a model ties its outcomes together, within a class each has its own coefficients, noise,
// serial part, and loadings on standard normal effects. Code that goes visit by visit sees only
// those.

namespace cogtraj::mixture {

// Where an expansion keeps its values, and a kernel the derivatives in them.
struct ExpansionLayout {
  // Class-specific columns can be carried as effects that do not vary, to find their information.
  ExpansionLayout(const Shape& shape, bool carries_own);

  // A class's values.
  Index mean(Index m) const { return m * own; }
  Index variance(Index m) const { return mean(outcomes) + m * levels; }
  Index serial_sd(Index m) const { return variance(outcomes) + m; }
  Index log_decay(Index m) const { return serial_sd(outcomes) + m; }
  Index loading(Index m, Index column) const {
    return log_decay(outcomes) + (m * columns + column) * effects;
  }
  Index class_size() const { return loading(outcomes, 0); }
  // Those that the classes share: an outcome's constant, and then its coefficients.
  Index constant(Index m) const { return m * (1 + shared); }

  Index outcomes;
  // Of each outcome. Under a common process, its last random column is ones, for its own level.
  Index own, shared, levels, random, columns;
  // Outcomes come in independent panels of this size, each with so many standard effects.
  Index panel, effects;
  // So many outcomes in a row share one serial part.
  Index chain;

  // The effects on which each column of each outcome of a panel may load.
  struct Reach {
    Index first, end;
  };
  std::vector<Reach> reach;
};

// Values on the working scale, and their derivatives in a point's coordinates.
struct Expansion {
  struct Slope {
    Index coordinate;
    Index value;
    double size;
  };
  Vector values;
  std::vector<Slope> slopes;
};

struct ExpandedModel {
  ExpandedModel(const Shape& shape, const Scaling& scaling, const Vector& point, bool carries_own);

  ExpansionLayout layout;
  Expansion shared;
  std::vector<Expansion> classes;
};

}  // namespace cogtraj::mixture
