#pragma once

#include <vector>

#include "core/normal_interval.h"
#include "family/family.h"

namespace cogtraj::family {

// From the latent scale back to the score: in steps, or else in straight lines between many points.
class ScoreMap {
 public:
  // From the scale (latent - origin) / unit.
  ScoreMap(const Family& family, const Vector& coordinates, double origin = 0, double unit = 1);

  double score(double latent) const;

  // The mean score, or the mean of its square, if the latent value is normal.
  template <class P>
  COGTRAJ_INLINE P expected(const P& mean, const P& sd, bool squared) const {
    const P inverse = 1.0 / sd;
    // Past this the score does not change, and large terms would only cancel.
    const P centre = min(max(mean, first_ - 10.0 * sd), last_ + 10.0 * sd);
    P total = intercept_ + slope_ * centre;
    if (squared) total = total * total + slope_ * slope_ * sd * sd;
    for (const Change& change : changes_) {
      const P z = (centre - change.at) * inverse;
      const P density = normal_density(z);
      const P past = normal_probability(z, density);
      const P excess = density + z * past;
      if (squared) {
        const double score = change.score - change.jump, slope = change.slope - change.bend;
        total += (change.score * change.score - score * score) * past +
                 2 * (change.score * change.slope - score * slope) * sd * excess +
                 (change.slope * change.slope - slope * slope) * sd * sd * (past + z * excess);
      } else {
        total += change.jump * past + change.bend * sd * excess;
      }
    }
    return squared ? total : min(max(total, P(lower_)), P(upper_));
  }

 private:
  // At a latent value, the score and its slope change by so much.
  struct Change {
    double at, jump, bend;
    // The score and its slope from there on.
    double score = 0, slope = 0;
  };

  double lower_, upper_;
  // The line before the first change, and where the score starts and stops changing.
  double intercept_, slope_ = 0, first_ = -kOpen, last_ = kOpen;
  std::vector<Change> changes_;
};

}  // namespace cogtraj::family
