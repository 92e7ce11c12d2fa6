#pragma once

#include <vector>

#include "core/types.h"

namespace cogtraj::membership {

// The ways to share some factors among the profiles. A node holds the counts of all profiles but
// the last, which takes what is left. Nodes come in order of their total, so the ways to share j
// factors are nodes 1 to ways(j) whatever j is. Node 0 stands for a negative count.
class CountLattice {
 public:
  CountLattice(Index profiles, Index most_factors);

  Index ways(Index factors) const { return ways_[factors]; }
  // Each of these has an entry for each profile but the last, node after node.
  const int* counts() const { return counts_.data(); }
  const int* one_fewer() const { return one_fewer_.data(); }
  const int* one_more() const { return one_more_.data(); }

 private:
  void add_children(Index node, Index free);

  std::vector<Index> ways_;
  std::vector<int> counts_;
  std::vector<int> one_fewer_;
  std::vector<int> one_more_;
};

}  // namespace cogtraj::membership
