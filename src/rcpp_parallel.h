#pragma once

// As in core/eigen.h.
#pragma GCC system_header

// The tinythread back end starts new threads, which get idle cores. TBB wakes old ones, which often
// share a core for much of a short job.
#define RCPP_PARALLEL_USE_TBB 0

#include <RcppParallel.h>
