#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace cogtraj {

// An array that keeps each pack within one cache line. Eigen aligns only to 16 bytes, and a wide
// load or store that straddles two lines costs double.
template <class T>
using AlignedArray = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

}  // namespace cogtraj
