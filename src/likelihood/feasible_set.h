#pragma once

#include <optional>
#include <vector>

#include "likelihood/person_model.h"

namespace cogtraj::likelihood {

// The points that meet a model's constraints, near one of them. Some coordinates stay free and the
// constraints are solved for the others, as in the generalised reduced gradient method.
class FeasibleSet {
 public:
  // Its origin is the nearest feasible point to `start`.
  FeasibleSet(const PersonModel& model, const Vector& start);

  // Nothing if none can be found.
  const std::optional<Vector>& origin() const { return origin_; }
  Index dimension() const { return static_cast<Index>(free_.size()); }

  // The point whose free coordinates are `offset` from the origin's, if one can be found.
  std::optional<Vector> point(const Vector& offset) const;
  // The derivative of a feasible point (rows) in the free coordinates (columns).
  Matrix tangents(const Vector& point) const;

 private:
  void group_coordinates(const Vector& start);
  Vector nonlinear_gaps(const Vector& point) const;
  // Each constraint's gradient, of unit length, and then how far it is from being met.
  Matrix linearise(const Vector& point) const;
  // Newton's method on the coordinates in `moving`.
  std::optional<Vector> restore(Vector point, const std::vector<Index>& moving, int steps) const;
  Matrix find_tangents(const Vector& point) const;

  const PersonModel& model_;
  Vector targets_;
  // A group has the one coordinate in it that each nonlinear constraint depends on, or kNone.
  // One difference then serves a whole group, such as one coordinate of every class.
  static constexpr int kNone = -1;
  std::vector<IntVector> groups_;
  std::vector<Index> free_;
  std::vector<Index> dependent_;
  std::optional<Vector> origin_;
  Matrix origin_tangents_;
};

}  // namespace cogtraj::likelihood
