#pragma once

#include "core/types.h"

namespace cogtraj {

// Adds the lower triangle of tall' tall to `total`, and may change entries above it. The rows must
// be a multiple of kLanes. Eigen's own product cannot choose its vector width at run time.
void add_cross_product(const Matrix& tall, Matrix& total);

}  // namespace cogtraj
