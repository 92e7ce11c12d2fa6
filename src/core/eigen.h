#pragma once

// Built for AVX, as by -march=native, Eigen adds up a vector in an order that depends on its
// address, and one seed would not give one result.
#ifdef __AVX__
#define EIGEN_DONT_VECTORIZE
#endif

// R passes a linked package's headers with -I, so their warnings would show as this package's.
#pragma GCC system_header

#include <Eigen/Core>
