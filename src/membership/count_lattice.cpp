#include "membership/count_lattice.h"

namespace cogtraj::membership {

CountLattice::CountLattice(Index profiles, Index most_factors)
    : ways_(1, 1), counts_(2 * (profiles - 1)), one_fewer_(counts_), one_more_(counts_) {
  const Index free = profiles - 1;
  Index first = 1;
  for (Index factors = 0; factors < most_factors; ++factors) {
    for (Index node = first; node <= ways_.back(); ++node) add_children(node, free);
    first = ways_.back() + 1;
    ways_.push_back(free == 0 ? 1 : static_cast<Index>(counts_.size()) / free - 1);
  }
}

// Each node is made once: from the node that has one fewer of its first profile with any count.
// Its other parents lie a step round the square that the two moves span.
void CountLattice::add_children(Index node, Index free) {
  for (Index k = 0; k < free; ++k) {
    const Index child = static_cast<Index>(counts_.size()) / free;
    for (Index j = 0; j < free; ++j) {
      const int count = counts_[node * free + j];
      const Index corner = one_fewer_[node * free + j];
      const Index parent = j == k ? node : count == 0 ? 0 : one_more_[corner * free + k];
      counts_.push_back(count + (j == k ? 1 : 0));
      one_fewer_.push_back(static_cast<int>(parent));
      one_more_.push_back(0);
      if (parent > 0) one_more_[parent * free + j] = static_cast<int>(child);
    }
    if (counts_[node * free + k] > 0) break;
  }
}

}  // namespace cogtraj::membership
