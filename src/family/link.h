#pragma once

#include "core/types.h"

namespace cogtraj::family {

// A link H at some scores. Derivatives have a row per coordinate and a column per score.
struct LinkValues {
  Vector value, log_slope;
  Matrix value_derivatives, log_slope_derivatives;
};

// An increasing map from a score to the latent scale. Each kind fixes that scale's location and
// unit, and is listed in read_link().
class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  virtual LinkValues evaluate(const Vector& coordinates, const Vector& scores) const = 0;
  // Its rows of the parameter table, and the reverse.
  virtual Vector to_estimates(const Vector& coordinates) const { return coordinates; }
  virtual Vector to_coordinates(const Vector& estimates) const { return estimates; }
};

class ShiftLink final : public Link {
 public:
  explicit ShiftLink(double origin) : origin_(origin) {}

  LinkValues evaluate(const Vector& /*coordinates*/, const Vector& scores) const override {
    const Matrix none(0, scores.size());
    return {scores.array() - origin_, Vector::Zero(scores.size()), none, none};
  }

 private:
  double origin_;
};

}  // namespace cogtraj::family
