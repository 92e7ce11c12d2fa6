#include "family/family.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/normal_interval.h"

namespace cogtraj::family {

Scores::Scores(const Family& family, const Vector& scores) : family_(family) {
  const bool discrete = family.values.size() > 0;
  const Vector within = scores.unaryExpr([&](double score) {
    return family.latent ? std::clamp(score, family.lower, family.upper) : score;
  });
  if (discrete) {
    places_ = family.cuts();
    for (Index k = 0; k <= places_.size(); ++k) ends_.push_back({k - 1, k});
  } else {
    std::vector<double> distinct;
    std::copy_if(within.data(), within.data() + within.size(), std::back_inserter(distinct),
                 [](double score) { return !std::isnan(score); });
    // Unscored visits are given the first code, so there must be one.
    if (distinct.empty()) distinct.push_back(std::clamp(family.centre, family.lower, family.upper));
    std::sort(distinct.begin(), distinct.end());
    places_ = VectorView(distinct.data(),
                         std::unique(distinct.begin(), distinct.end()) - distinct.begin());
    for (Index k = 0; k < places_.size(); ++k) {
      ends_.push_back({family.censors && places_[k] == family.lower ? -1 : k,
                       family.censors && places_[k] == family.upper ? places_.size() : k});
    }
  }
  const double* const first = places_.data();
  for (Index row = 0; row < within.size(); ++row) {
    const Index code = std::lower_bound(first, first + places_.size(), within[row]) - first;
    codes_.push_back(std::isnan(within[row]) ? kMissing : code);
  }
}

Limits Scores::limits(const Vector& coordinates, double origin, double unit) const {
  const LinkValues link = family_.link->evaluate(coordinates, places_);
  const auto count = static_cast<Index>(ends_.size());
  const Matrix zero = Matrix::Zero(coordinates.size(), count);
  Limits result{Vector::Constant(count, -kOpen), Vector::Constant(count, kOpen), zero, zero};
  const double log_unit = std::log(unit);
  for (Index k = 0; k < count; ++k) {
    const auto [lower, upper] = ends_[k];
    if (lower >= 0) {
      result.lower[k] = (link.value[lower] - origin) / unit;
      result.lower_derivatives.col(k) = link.value_derivatives.col(lower) / unit;
    }
    if (upper == lower) {
      result.upper[k] = link.log_slope[lower] - log_unit;
      result.upper_derivatives.col(k) = link.log_slope_derivatives.col(lower);
    } else if (upper < places_.size()) {
      result.upper[k] = (link.value[upper] - origin) / unit;
      result.upper_derivatives.col(k) = link.value_derivatives.col(upper) / unit;
    }
  }
  return result;
}

Vector Scores::stand_ins(const Vector& coordinates) const {
  const Limits standard = limits(coordinates, family_.centre, family_.sd);
  Vector means = standard.lower;
  Vector widths = Vector::Zero(means.size());
  for (Index k = 0; k < means.size(); ++k) {
    if (!is_interval(k)) continue;
    const NormalInterval<Pack<2>> within(standard.lower[k], standard.upper[k], 1.0);
    means[k] = within.on_mean()[0];
    // A Gaussian model could fit tied values exactly, so a few are spread over their intervals.
    if (family_.has_few_states()) widths[k] = std::sqrt(12 * (1 - within.shrinkage[0]));
  }
  return Vector::NullaryExpr(static_cast<Index>(codes_.size()), [&](Index row) {
    const Index k = codes_[row];
    if (k == kMissing) return std::nan("");
    const double evenly = std::fmod(0.6180339887498949 * static_cast<double>(row), 1.0) - 0.5;
    return family_.centre + family_.sd * (means[k] + widths[k] * evenly);
  });
}

}  // namespace cogtraj::family
