#pragma once

// R passes a linked package's headers with -I, so their warnings would show as this package's.
#pragma GCC system_header

#include <Eigen/Core>
