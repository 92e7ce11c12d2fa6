#pragma once

#include <cstdint>

#include "mixture/likelihood.h"

namespace cogtraj::mixture {

// Why a maximum is not a proper solution. R's `mixture_outcomes` lists these in the same order.
enum class Flaw : std::uint8_t { kNone, kCollapsed, kTooSmall, kDuplicate, kFailed };

struct Standards {
  double min_class_size;
  // A few people who happen to lie close to one curve always give a maximum. So a class with less
  // noise than all the larger ones needs this many.
  double min_tight_size;
  // The variance of rounding to the outcome's grid of values. A class with less noise than this is
  // a spike on tied scores, such as a test's ceiling.
  double rounding_variance;
};

Flaw find_flaw(const Likelihood& likelihood, const Standards& standards, const Vector& point);

}  // namespace cogtraj::mixture
