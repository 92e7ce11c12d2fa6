#include "family/score_map.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::family {

ScoreMap::ScoreMap(const Family& family, const Vector& coordinates, double origin, double unit)
    : lower_(std::max(family.lower, -kOpen)),
      upper_(std::min(family.upper, kOpen)),
      intercept_(lower_) {
  const auto latent = [&](const Vector& scores) -> Vector {
    return (family.link->evaluate(coordinates, scores).value.array() - origin) / unit;
  };
  if (family.values.size() > 0) {
    const Vector cuts = latent(family.cuts());
    for (Index k = 0; k < cuts.size(); ++k) {
      changes_.push_back(
          {cuts[k], family.values[k + 1] - family.values[k], 0, family.values[k + 1]});
    }
  } else if (coordinates.size() > 0) {
    const Vector scores = Vector::LinSpaced(121, lower_, upper_);
    const Vector at = latent(scores);
    for (Index k = 0; k < at.size(); ++k) {
      const double run = k + 1 < at.size() ? at[k + 1] - at[k] : kOpen;
      const double rise = k + 1 < at.size() ? scores[k + 1] - scores[k] : 0;
      // Where the link is flat, the score jumps.
      const bool jumps = run < 1e-9;
      const double slope = jumps ? 0 : rise / run;
      const double jump = jumps ? rise : 0;
      changes_.push_back(
          {at[k], jump, slope - (k > 0 ? changes_.back().slope : 0), scores[k] + jump, slope});
    }
  } else {
    if (lower_ > -kOpen) {
      changes_.push_back({(lower_ - origin) / unit, 0, unit, lower_, unit});
    } else {
      intercept_ = origin;
      slope_ = unit;
    }
    if (upper_ < kOpen) changes_.push_back({(upper_ - origin) / unit, 0, -unit, upper_});
  }
  if (lower_ > -kOpen) first_ = changes_.front().at;
  if (upper_ < kOpen) last_ = changes_.back().at;
}

double ScoreMap::score(double latent) const {
  if (std::isnan(latent)) return latent;
  const auto after = std::upper_bound(changes_.begin(), changes_.end(), latent,
                                      [](double x, const Change& change) { return x < change.at; });
  if (after == changes_.begin()) return intercept_ + slope_ * latent;
  return after[-1].score + after[-1].slope * (latent - after[-1].at);
}

}  // namespace cogtraj::family
