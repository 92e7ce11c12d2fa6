// The progression model for TMB. A Kalman filter integrates out the level and the Brownian
// motion exactly, which leaves the Laplace approximation one dimension for each person, or two with
// a random pace.

#include <TMB.hpp>

template <class Type>
Type objective_function<Type>::operator()() {
  DATA_VECTOR(score);
  DATA_VECTOR(time);
  DATA_IVECTOR(visits);
  DATA_MATRIX(design);
  PARAMETER(log_scale);
  PARAMETER(rate);
  PARAMETER(level);
  PARAMETER_VECTOR(stage);
  // Of the shift, the level, the Brownian motion and the noise.
  PARAMETER_VECTOR(log_sd);
  PARAMETER(fisher_correlation);
  PARAMETER_VECTOR(shift);
  // Both are empty without a random pace. The loadings are of the log pace on its own standard
  // effect and on the shift's, and of the level on the first of those.
  PARAMETER_VECTOR(pace);
  PARAMETER_VECTOR(loadings);

  const vector<Type> sd = exp(log_sd);
  const vector<Type> offset = design * stage;
  const Type correlation = tanh(fisher_correlation);
  const Type speed = exp(-rate);
  Type total = -dnorm(shift, Type(0), Type(1), true).sum();
  for (int person = 0, row = 0; person < visits.size(); ++person) {
    const Type start = log_scale + speed * (offset[person] + sd[0] * shift[person]);
    Type state = level + correlation * sd[1] * shift[person];
    Type spread = sd[1] * sd[1] * (1 - correlation * correlation);
    Type own_speed = speed;
    if (pace.size() > 0) {
      total -= dnorm(pace[person], Type(0), Type(1), true);
      own_speed *= exp(loadings[0] * pace[person] + loadings[1] * shift[person]);
      state += loadings[2] * pace[person];
    }
    for (int visit = 0; visit < visits[person]; ++visit, ++row) {
      if (visit > 0) spread += sd[2] * sd[2] * (time[row] - time[row - 1]);
      const Type variance = spread + sd[3] * sd[3];
      const Type error = score[row] - exp(start + own_speed * time[row]) - state;
      const Type gain = spread / variance;
      total += 0.5 * (log(2 * M_PI * variance) + error * error / variance);
      state += gain * error;
      spread -= gain * spread;
    }
  }
  return total;
}
