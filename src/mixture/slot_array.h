#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "core/simd.h"
#include "core/types.h"

namespace cogtraj::mixture {

// Zeroed slots of kLanes numbers, each within one cache line. Eigen aligns only to 16 bytes, and a
// wide load or store that straddles two lines costs double.
class SlotArray {
 public:
  using View = Eigen::Map<Eigen::Matrix<double, kLanes, Eigen::Dynamic>>;

  explicit SlotArray(Index slots = 0) : storage_(slots * kLanes) {}

  double* data() { return storage_.data(); }
  const double* data() const { return storage_.data(); }
  // A slot to a column.
  View matrix() { return {data(), kLanes, static_cast<Index>(storage_.size()) / kLanes}; }
  void operator+=(SlotArray& other) { matrix() += other.matrix(); }

 private:
  std::vector<double, boost::alignment::aligned_allocator<double, 64>> storage_;
};

}  // namespace cogtraj::mixture
