#pragma once

#include <algorithm>
#include <cmath>

#include "core/simd.h"

// A hazard is a class template over the type of its parameters, with the members that weibull.h
// has. Parameters and times may each be a double or a Pack, so one definition serves a kernel over
// people, a kernel over posterior draws, and plain code.

namespace cogtraj::survival {

// A time from the origin. Nobody is at risk until after the origin.
template <class Number>
struct Time {
  Number log;      // 0 if not at risk
  Number at_risk;  // 1 or 0
};

inline Time<double> at_time(double time) {
  return time > 0 ? Time<double>{std::log(time), 1} : Time<double>{0, 0};
}

// Never infinite, like the exp() of a Pack.
inline double exp(double value) { return std::exp(std::min(value, 709.0)); }
using std::log;

}  // namespace cogtraj::survival
