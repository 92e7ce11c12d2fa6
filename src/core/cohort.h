#pragma once

#include <algorithm>
#include <vector>

#include "core/types.h"

namespace cogtraj {

// Which rows belong to whom. A person's rows are adjacent, and people come in order of their number
// of visits, so neighbours suit one vector instruction.
class CohortLayout {
 public:
  explicit CohortLayout(const IntVectorView& visits) : first_row_(1, 0) {
    for (Index person = 0; person < visits.size(); ++person) {
      first_row_.push_back(first_row_.back() + visits[person]);
    }
  }

  Index people() const { return static_cast<Index>(first_row_.size()) - 1; }
  Index rows() const { return first_row_.back(); }
  Index first_row(Index person) const { return first_row_[person]; }
  Index visits(Index person) const { return first_row_[person + 1] - first_row_[person]; }

  // Among `count` people from `first` on, or as many as there are.
  Index most_visits(Index first, Index count) const {
    Index most = 0;
    for (Index person = first; person < std::min(first + count, people()); ++person) {
      most = std::max(most, visits(person));
    }
    return most;
  }

 private:
  std::vector<Index> first_row_;
};

}  // namespace cogtraj
