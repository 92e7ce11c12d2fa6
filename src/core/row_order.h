#pragma once

#include <variant>
#include <vector>

#include "core/task_runner.h"
#include "core/types.h"

namespace cogtraj {

using SortKey = std::variant<VectorView, IntVectorView>;

struct RowOrder {
  std::vector<int> rows;
  // The people who have any rows, in their new order, and how many each has.
  std::vector<int> people;
  std::vector<int> counts;
};

// An order of rows that depends on their contents alone. Each person's rows are adjacent, and
// sorted by `keys` with NaN last. People are sorted by their number of rows, and then by those
// rows' keys. `person` holds each row's person, as a small number that is not negative.
RowOrder order_rows(const IntVectorView& person, const std::vector<SortKey>& keys,
                    TaskRunner& runner);

}  // namespace cogtraj
