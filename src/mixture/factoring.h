#pragma once

#include <vector>

#include "core/task_runner.h"
#include "mixture/design.h"

namespace cogtraj::mixture {

// Most columns of a design are, within each person, a multiple of one of a few others: age:time is
// a multiple of time. A person's visits then matter only through that small basis, however many
// covariates there are.
struct Factoring {
  // The span's columns, then any others that are needed. Null stands for a column of zeros.
  std::vector<const double*> basis;
  // Positions in Design::columns, grouped by basis column, and where each group starts.
  std::vector<Index> order;
  std::vector<Index> first_multiple;
  // People by positions in Design::columns.
  Matrix multipliers;
};

// The span is widened with zeros to `span_width` columns.
Factoring factor_design(const Design& design, Index span_width, TaskRunner& runner);

}  // namespace cogtraj::mixture
