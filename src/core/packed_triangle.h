#pragma once

#include "core/types.h"

namespace cogtraj {

constexpr Index triangle_size(Index side) { return side * (side + 1) / 2; }

// Where a symmetric matrix keeps an entry when only its lower triangle is stored, row by row.
constexpr Index triangle_index(Index row, Index column) {
  return row >= column ? triangle_size(row) + column : triangle_size(column) + row;
}

inline Matrix unpack_symmetric(const Vector& packed, Index side) {
  return Matrix::NullaryExpr(side, side,
                             [&](Index i, Index j) { return packed[triangle_index(i, j)]; });
}

}  // namespace cogtraj
