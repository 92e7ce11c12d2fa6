#pragma once

#include <vector>

#include "core/types.h"

namespace cogtraj {

// Of the values that are not NaN.
struct ColumnSummary {
  Index count;
  double least;
  double most;
  double mean;
  double sd;
};

ColumnSummary summarise_column(const VectorView& values);

struct Tally {
  double value;
  Index count;
};

// The `most` largest distinct values of `sign * values`, from the largest down. NaN is passed over.
std::vector<Tally> upper_tail(const VectorView& values, double sign, std::size_t most);

}  // namespace cogtraj
