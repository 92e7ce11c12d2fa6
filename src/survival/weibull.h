#pragma once

#include "survival/hazard.h"

namespace cogtraj::survival {

// The cumulative hazard is (time / scale)^shape.
template <class Number>
class Weibull {
 public:
  static constexpr Index kShape = 0;
  static constexpr Index kLogScale = 1;

  template <class Parameters>
  COGTRAJ_INLINE explicit Weibull(const Parameters& parameter)
      : shape_(parameter(kShape)), log_shape_(log(shape_)), log_scale_(parameter(kLogScale)) {}

  template <class T>
  COGTRAJ_INLINE auto cumulative(const Time<T>& time) const {
    return time.at_risk * exp(shape_ * (time.log - log_scale_));
  }

  template <class T>
  COGTRAJ_INLINE auto log_hazard(const Time<T>& time) const {
    return log_shape_ + shape_ * (time.log - log_scale_) - time.log;
  }

  // Calls `add(parameter, derivative)` for `events` log hazards less some multiple of the
  // cumulative hazard. `expected` is that multiple times cumulative().
  template <class T, class Add>
  COGTRAJ_INLINE void score(const Time<T>& time, const T& events, const T& expected,
                            const Add& add) const {
    add(kShape, events * (1 / shape_) + (events - expected) * (time.log - log_scale_));
    add(kLogScale, (expected - events) * shape_);
  }

  // The time at which the cumulative hazard has this value.
  Number inverse(const Number& value) const { return exp(log_scale_ + log(value) / shape_); }

 private:
  Number shape_;
  Number log_shape_;
  Number log_scale_;
};

}  // namespace cogtraj::survival
