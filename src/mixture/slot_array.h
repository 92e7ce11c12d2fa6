#pragma once

#include "core/aligned_array.h"
#include "core/simd.h"
#include "core/types.h"

namespace cogtraj::mixture {

// Zeroed slots of kLanes numbers.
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
  AlignedArray<double> storage_;
};

}  // namespace cogtraj::mixture
