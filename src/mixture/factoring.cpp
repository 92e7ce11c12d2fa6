#include "mixture/factoring.h"

#include <cmath>

namespace cogtraj::mixture {

namespace {

// Fills `multipliers` if `column` is a multiple of `base` within every person, to rounding error.
bool find_multipliers(const CohortLayout& layout, const double* column, const double* base,
                      double* multipliers) {
  if (base == nullptr) return false;
  for (Index person = 0; person < layout.people(); ++person) {
    const Index end = layout.first_row(person + 1);
    Index row = layout.first_row(person);
    Index pivot = row;
    while (pivot + 1 < end && base[pivot] == 0) ++pivot;
    const double ratio = base[pivot] == 0 ? 0 : column[pivot] / base[pivot];
    for (; row < end; ++row) {
      if (!(std::abs(column[row] - ratio * base[row]) <= 2e-15 * std::abs(column[row]))) {
        return false;
      }
    }
    multipliers[person] = ratio;
  }
  return true;
}

}  // namespace

Factoring factor_design(const Design& design, Index span_width, TaskRunner& runner) {
  Factoring result;
  result.basis.assign(span_width, nullptr);
  for (Index j = 0; j < design.span.cols(); ++j) result.basis[j] = design.span.col(j).data();
  result.multipliers.resize(design.layout.people(), design.columns.size());

  std::vector<std::vector<Index>> groups(span_width);
  for (Index j = 0; j < design.columns.size(); ++j) {
    runner.checkpoint();
    const double* const column = design.fixed.col(design.columns[j]).data();
    std::size_t base = 0;
    while (base < groups.size() && !find_multipliers(design.layout, column, result.basis[base],
                                                     result.multipliers.col(j).data())) {
      ++base;
    }
    if (base == groups.size()) {
      result.basis.push_back(column);
      result.multipliers.col(j).setOnes();
      groups.emplace_back();
    }
    groups[base].push_back(j);
  }

  result.first_multiple.push_back(0);
  for (const std::vector<Index>& group : groups) {
    result.order.insert(result.order.end(), group.begin(), group.end());
    result.first_multiple.push_back(static_cast<Index>(result.order.size()));
  }
  return result;
}

}  // namespace cogtraj::mixture
