#pragma once

#include "core/eigen.h"

namespace cogtraj {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using IntVector = Eigen::VectorXi;

constexpr double kTwoPi = 6.283185307179586;

// Read-only windows on memory that the caller owns.
using VectorView = Eigen::Map<const Vector>;
using MatrixView = Eigen::Map<const Matrix>;
using IntVectorView = Eigen::Map<const IntVector>;

}  // namespace cogtraj
