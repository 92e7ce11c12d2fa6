#pragma once

#include <cstdint>

#include "core/simd.h"
#include "core/types.h"

namespace cogtraj::mixture {

// Zeroed slots of kLanes numbers, each within one cache line. Eigen aligns only to 16 bytes, and a
// wide load or store that straddles two lines costs double.
class SlotArray {
 public:
  using View = Eigen::Map<Eigen::Matrix<double, kLanes, Eigen::Dynamic>>;

  explicit SlotArray(Index slots = 0) : storage_(Vector::Zero((slots + 1) * kLanes)) {}
  // A copy could land at another offset within a line.
  SlotArray(SlotArray&&) = default;
  SlotArray& operator=(SlotArray&&) = default;

  double* data() { return storage_.data() + offset(); }
  const double* data() const { return storage_.data() + offset(); }
  // A slot to a column.
  View matrix() { return {data(), kLanes, storage_.size() / kLanes - 1}; }
  void operator+=(SlotArray& other) { matrix() += other.matrix(); }

 private:
  Index offset() const {
    const auto address = reinterpret_cast<std::uintptr_t>(storage_.data());
    return static_cast<Index>((0 - address / sizeof(double)) % kLanes);
  }

  Vector storage_;
};

}  // namespace cogtraj::mixture
