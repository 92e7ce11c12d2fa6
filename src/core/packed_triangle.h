#pragma once

#include "core/types.h"

namespace cogtraj {

constexpr Index triangle_size(Index side) { return side * (side + 1) / 2; }

// Where a symmetric matrix keeps an entry when only its lower triangle is stored, row by row.
constexpr Index triangle_index(Index row, Index column) {
  return row >= column ? triangle_size(row) + column : triangle_size(column) + row;
}

inline Vector pack_triangle(const Matrix& square) {
  Vector packed(triangle_size(square.rows()));
  for (Index i = 0; i < square.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) packed[triangle_index(i, j)] = square(i, j);
  }
  return packed;
}

inline Matrix unpack_symmetric(const Vector& packed, Index side) {
  return Matrix::NullaryExpr(side, side,
                             [&](Index i, Index j) { return packed[triangle_index(i, j)]; });
}

inline Matrix unpack_lower(const Vector& packed, Index side) {
  return Matrix::NullaryExpr(
      side, side, [&](Index i, Index j) { return i < j ? 0 : packed[triangle_index(i, j)]; });
}

}  // namespace cogtraj
