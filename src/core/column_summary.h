#pragma once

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

}  // namespace cogtraj
