#pragma once

#include <vector>

#include "core/types.h"

namespace cogtraj {

// An order of rows that depends on their contents alone. Each person's rows are adjacent, and sorted
// by `keys` with NaN last. People are sorted by their number of rows, and then by those rows' keys.
// `person` holds each row's person, as a small number that is not negative.
std::vector<int> order_rows(const IntVectorView& person, const std::vector<VectorView>& keys);

}  // namespace cogtraj
