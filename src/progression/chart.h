#pragma once

#include "progression/model.h"

namespace cogtraj::progression {

// The coordinates in which the likelihood is climbed.
//
// As an exponential curve straightens, its scale and asymptote run off to infinity along a narrow,
// curved ridge. The search therefore moves the things that the data pin down: the curve's slope and
// height at the centre of the cohort, and the whole effect of the shift there. The ridge is then a
// straight line along the rate. For a logistic curve the search moves the rate of the whole rise,
// which the asymmetry hardly changes.
Vector to_coordinates(const Model& model, const Vector& parameters);

// Moves along the ridge to the straightest exponential curves.
void straighten(const Model& model, Vector& coordinates);

struct ChartPoint {
  Vector parameters;
  // Of the parameters (rows) in the coordinates (columns).
  Matrix jacobian;
};
ChartPoint from_coordinates(const Model& model, const Vector& coordinates);

}  // namespace cogtraj::progression
