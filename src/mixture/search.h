#pragma once

#include <optional>

#include "mixture/likelihood.h"

// The driver's runs, from a growth mixture's starts.

namespace cogtraj::mixture {

Solution fit_one_class(const Likelihood& likelihood);

// A run from an earlier solution, whose variances may be at zero.
Solution refit(const Likelihood& likelihood, const Vector& solution);

// Every other search begins by adding classes to `base`, if there is one.
likelihood::Multistart make_searches(const Likelihood& likelihood, const Vector& one_class_point,
                                     const std::optional<Parameters>& base,
                                     const RandomStream& random);

// Polishes a solution, and finds its information. Class k of the result is class order[k] of
// `solution`. With no order they go by decreasing size, as far as the constraints allow.
likelihood::Estimate conclude(const Likelihood& likelihood, const Vector& solution,
                              const IntVector& order, bool with_scores);

}  // namespace cogtraj::mixture
