#pragma once

#include <algorithm>
#include <cmath>

#include "core/pack_math.h"
#include "core/types.h"

namespace cogtraj::survival {

// A time from the origin, as a double or a Pack. Nobody is at risk until after the origin.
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

// The cumulative hazard is (time / scale)^shape.
class Weibull {
 public:
  static constexpr Index kShape = 0;
  static constexpr Index kLogScale = 1;

  explicit Weibull(const double* parameters)
      : shape_(parameters[kShape]),
        log_shape_(std::log(shape_)),
        inverse_shape_(1 / shape_),
        log_scale_(parameters[kLogScale]) {}

  template <class T>
  COGTRAJ_INLINE T cumulative(const Time<T>& time) const {
    return time.at_risk * exp(shape_ * (time.log - log_scale_));
  }

  template <class T>
  COGTRAJ_INLINE T log_hazard(const Time<T>& time) const {
    return log_shape_ + shape_ * (time.log - log_scale_) - time.log;
  }

  // Calls `add(parameter, derivative)` for `events` log hazards less some multiple of the
  // cumulative hazard. `expected` is that multiple times cumulative().
  template <class T, class Add>
  COGTRAJ_INLINE void score(const Time<T>& time, const T& events, const T& expected,
                            const Add& add) const {
    add(kShape, events * inverse_shape_ + (events - expected) * (time.log - log_scale_));
    add(kLogScale, (expected - events) * shape_);
  }

  // The time at which the cumulative hazard has this value.
  double inverse(double value) const { return exp(log_scale_ + std::log(value) / shape_); }

 private:
  double shape_;
  double log_shape_;
  double inverse_shape_;
  double log_scale_;
};

}  // namespace cogtraj::survival
