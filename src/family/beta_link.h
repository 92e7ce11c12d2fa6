#pragma once

#include <utility>

#include "family/link.h"

namespace cogtraj::family {

// A beta distribution function over a range, rescaled to leave two scores where they are. Its
// coordinates are the logs of the two shapes.
class BetaLink final : public Link {
 public:
  BetaLink(Vector range, Vector anchors) : range_(std::move(range)), anchors_(std::move(anchors)) {}

  LinkValues evaluate(const Vector& coordinates, const Vector& scores) const override;
  Vector to_estimates(const Vector& coordinates) const override {
    return coordinates.array().exp();
  }
  Vector to_coordinates(const Vector& estimates) const override { return estimates.array().log(); }

 private:
  // A row of values and one of log slopes.
  Matrix tabulate(const Vector& coordinates, const Vector& scores) const;

  Vector range_, anchors_;
};

}  // namespace cogtraj::family
