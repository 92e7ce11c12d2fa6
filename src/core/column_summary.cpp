#include "core/column_summary.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace cogtraj {

ColumnSummary summarise_column(const VectorView& values) {
  if (values.size() == 0) return {0, std::nan(""), std::nan(""), std::nan(""), std::nan("")};
  const double total = values.sum();
  if (std::isnan(total) && values.hasNaN()) {
    std::vector<double> known;
    std::copy_if(values.data(), values.data() + values.size(), std::back_inserter(known),
                 [](double value) { return !std::isnan(value); });
    return summarise_column({known.data(), static_cast<Index>(known.size())});
  }
  const auto count = static_cast<double>(values.size());
  const double mean = total / count;
  return {values.size(), values.minCoeff(), values.maxCoeff(), mean,
          std::sqrt((values.array() - mean).square().sum() / (count - 1))};
}

std::vector<Tally> upper_tail(const VectorView& values, double sign, std::size_t most) {
  std::vector<Tally> tail;
  for (Index row = 0; row < values.size(); ++row) {
    const double value = sign * values[row];
    if (std::isnan(value) || (tail.size() == most && value < tail.back().value)) continue;
    const auto place = std::partition_point(tail.begin(), tail.end(),
                                            [&](const Tally& held) { return held.value > value; });
    if (place != tail.end() && place->value == value) {
      ++place->count;
    } else {
      tail.insert(place, {value, 1});
      if (tail.size() > most) tail.pop_back();
    }
  }
  return tail;
}

}  // namespace cogtraj
