#pragma once

#include "mixture/likelihood.h"

namespace cogtraj::mixture {

// One EM iteration on the classes' means, variances and sizes. It leaves the shared coefficients
// and the membership slopes to the quasi-Newton steps that follow, and so solves no large system.
void em_step(const Likelihood& likelihood, Parameters& parameters);

// The generalised least-squares change in a class's mean, from its score and information.
// `ridge` is the precision of a prior that holds the change near zero.
Vector mean_change(const Vector& score, Matrix information, double ridge);
// That for one person, whose own curve is poorly known from few visits.
constexpr double kPersonRidge = 0.2;

}  // namespace cogtraj::mixture
