#pragma once

#include <vector>

#include "core/random.h"
#include "core/task_runner.h"

namespace cogtraj::membership {

// A map of the posterior: a mixture of t distributions, fitted to earlier draws. The posterior is
// the same under every ordering of the profiles, so each of its regions counts in all of them.
class Atlas {
 public:
  struct Region {
    double share;
    Vector centre;
    Matrix root, inverse_root;
    double log_scale;
  };

  // `draws` has a column of coordinates for each. They are relabelled, and in their chains' order.
  Atlas(const Matrix& draws, Index profiles, TaskRunner& runner);

  // The log density, less a constant, with a row per region and a column per ordering.
  Matrix log_densities(const Vector& point) const;
  Vector reordered(const Vector& point, Index ordering) const;
  Vector draw(RandomStream& random) const;

  std::vector<Region> regions;

 private:
  Index profiles_;
  std::vector<std::vector<Index>> orderings_;
};

}  // namespace cogtraj::membership
