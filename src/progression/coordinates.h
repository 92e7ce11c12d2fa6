#pragma once

#include "progression/curves/curve.h"
#include "progression/panel.h"

// The parameters of model.h lie between the optimiser's point and the user's estimates.

namespace cogtraj::progression {

Vector to_point(const Model& model, const Vector& parameters);
Linearised from_point(const Model& model, const Vector& point);

// Each curve's location is reported where the covariates are zero, which may be so far from the
// data that it cannot be turned back. Unless `reported`, it stays the parameter.
Vector to_estimates(const Model& model, const Scalings& scalings, const Vector& parameters,
                    bool reported);
Vector from_estimates(const Model& model, const Scalings& scalings, const Vector& estimates);

}  // namespace cogtraj::progression
