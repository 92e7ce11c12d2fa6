#include "survival/coordinates.h"

#include <cmath>

namespace cogtraj::survival {

namespace {

constexpr Index kLogShape = Weibull::kShape;
constexpr Index kLevel = Weibull::kLogScale;
// No weight is a smaller share of the crude rate, so each has a log.
constexpr double kLeastWeight = 1e-12;
// Under delayed entry a shape can drift toward zero, where the scale would leave the doubles.
constexpr double kLeastShape = 0.1;

// One baseline's parameters, from its coordinates and the log of what they are relative to.
Vector to_parameters(const HazardScaling& scaling, const Vector& own, double log_unit) {
  if (scaling.form.basis) return (own.array().square() + kLeastWeight).log() + log_unit;
  const double shape = kLeastShape + std::exp(own[kLogShape]);
  const double log_cumulative = own[kLevel] + log_unit + scaling.log_time - std::log(shape);
  return Eigen::Vector2d(shape, scaling.log_time - log_cumulative / shape);
}

// The log of the unit of hazard j at covariates of zero.
double user_unit(const HazardScaling& scaling, const HazardLayout& at, const Vector& point,
                 double lead_centre, Index j) {
  const Index count = scaling.form.covariates;
  const auto effects = point.segment(at.effects_at + j * count, count);
  return scaling.log_rates[j] - effects.dot(scaling.centre.cwiseQuotient(scaling.sd)) -
         (at.associations > 0 ? point[at.associations_at + j] * lead_centre : 0);
}

Matrix link_parameters(const HazardScaling& scaling, const HazardLayout& at, const Vector& point,
                       std::vector<HazardPoint::Link>& links) {
  const Form& form = scaling.form;
  const Index size = form.baseline_size();
  Matrix parameters(form.size(), static_cast<Index>(at.baselines_at.size()));
  links.reserve(2 * parameters.size());
  for (Index k = 0; k < parameters.cols(); ++k) {
    const auto link = [&](Index coordinate, Index row, double weight) {
      links.push_back({coordinate, k * form.size() + row, weight});
    };
    const bool has_ratio = k > 0 && at.ratios > 0;
    for (Index j = 0; j < form.hazards; ++j) {
      const Index row = form.baseline_at(j), first = at.baselines_at[k] + row;
      auto own = parameters.col(k).segment(row, size);
      own = to_parameters(scaling, point.segment(first, size),
                          scaling.log_rates[j] + (has_ratio ? point[at.ratios_at[k] + j] : 0));
      for (Index m = 0; form.basis && m < size; ++m) {
        const double root = point[first + m];
        link(first + m, row + m, 2 * root / (root * root + kLeastWeight));
        if (has_ratio) link(at.ratios_at[k] + j, row + m, 1);
      }
      if (form.basis) continue;
      const double shape = own[Weibull::kShape];
      link(first + kLogShape, row + Weibull::kShape, shape - kLeastShape);
      link(first + kLogShape, row + Weibull::kLogScale,
           (1 - kLeastShape / shape) * (1 / shape + scaling.log_time - own[Weibull::kLogScale]));
      link(first + kLevel, row + Weibull::kLogScale, -1 / shape);
      if (has_ratio) link(at.ratios_at[k] + j, row + Weibull::kLogScale, -1 / shape);
    }
    for (Index i = 0; i < at.effects + at.associations; ++i) {
      const Index coordinate =
          i < at.effects ? at.effects_at + i : at.associations_at + i - at.effects;
      parameters(form.effects_at(0) + i, k) = point[coordinate];
      link(coordinate, form.effects_at(0) + i, 1);
    }
  }
  return parameters;
}

}  // namespace

HazardLayout::HazardLayout(const ParameterTable& table, Index classes)
    : weibull(table.count("weibull") > 0),
      baselines(table.count(weibull ? "weibull" : "hazard_weight")),
      ratios(table.count("hazard_ratio", 1)),
      effects(table.count("hazard_effect")),
      associations(table.count("association")),
      effects_at(table.first("hazard_effect")),
      associations_at(table.first("association")) {
  for (Index k = 0; k < classes; ++k) {
    baselines_at.push_back(table.first(weibull ? "weibull" : "hazard_weight", k));
    ratios_at.push_back(table.first("hazard_ratio", k));
  }
}

Vector HazardLayout::start() const { return Vector::Constant(baselines, weibull ? 0 : 1); }

double HazardLayout::log_level(const Vector& own, Index j) const {
  const auto part = own.segment(j * baselines / ratios, baselines / ratios);
  return weibull ? part[kLevel] : std::log(part.squaredNorm());
}

Vector HazardLayout::of_class(const Vector& point, Index k) const {
  Vector own = point.segment(baselines_at[k], baselines);
  for (Index j = 0; k > 0 && j < ratios; ++j) {
    auto part = own.segment(j * baselines / ratios, baselines / ratios);
    const double log_ratio = point[ratios_at[k] + j];
    if (weibull) {
      part[kLevel] += log_ratio;
    } else {
      part *= std::exp(log_ratio / 2);
    }
  }
  return own;
}

void HazardLayout::set_class(Vector& point, Index k, const Vector& own, const Vector& first) const {
  if (k == 0 || ratios == 0) point.segment(baselines_at[k], baselines) = own;
  for (Index j = 0; k > 0 && j < ratios; ++j) {
    point[ratios_at[k] + j] = log_level(own, j) - log_level(first, j);
  }
}

void HazardLayout::leave_boundaries(Vector& own) const {
  if (!weibull) own = own.cwiseAbs().cwiseMax(0.05);
  for (Index i = 0; weibull && i < baselines; ++i)
    own[i] = std::max(own[i], i % 2 == kLevel ? -6.0 : -2.0);
}

void HazardScaling::to_estimates(const HazardLayout& at, const Vector& point, double lead_centre,
                                 Vector& estimates) const {
  const Index size = form.baseline_size();
  for (Index j = 0; j < form.hazards; ++j) {
    const double unit = user_unit(*this, at, point, lead_centre, j);
    for (std::size_t k = 0; k < at.baselines_at.size(); ++k) {
      const Index first = at.baselines_at[k] + form.baseline_at(j);
      const Vector own = to_parameters(*this, point.segment(first, size), unit);
      estimates.segment(first, size) = own.unaryExpr([](double value) { return exp(value); });
      if (!form.basis) estimates[first + Weibull::kShape] = own[Weibull::kShape];
      if (k > 0 && at.ratios > 0) estimates[at.ratios_at[k] + j] = point[at.ratios_at[k] + j];
    }
  }
  for (Index i = 0; i < at.effects; ++i) {
    estimates[at.effects_at + i] = point[at.effects_at + i] / sd[i % form.covariates];
  }
  estimates.segment(at.associations_at, at.associations) =
      point.segment(at.associations_at, at.associations) / lead_unit;
}

void HazardScaling::to_point(const HazardLayout& at, const Vector& estimates, double lead_centre,
                             Vector& point) const {
  for (Index i = 0; i < at.effects; ++i) {
    point[at.effects_at + i] = estimates[at.effects_at + i] * sd[i % form.covariates];
  }
  point.segment(at.associations_at, at.associations) =
      estimates.segment(at.associations_at, at.associations) * lead_unit;
  const Index size = form.baseline_size();
  for (Index j = 0; j < form.hazards; ++j) {
    const double unit = user_unit(*this, at, point, lead_centre, j);
    for (std::size_t k = 0; k < at.baselines_at.size(); ++k) {
      if (k > 0 && at.ratios > 0) point[at.ratios_at[k] + j] = estimates[at.ratios_at[k] + j];
      const Index first = at.baselines_at[k] + form.baseline_at(j);
      const auto own = estimates.segment(first, size);
      if (form.basis) {
        point.segment(first, size) = (own.array() * std::exp(-unit) - kLeastWeight).max(0).sqrt();
        continue;
      }
      point[first + kLogShape] = std::log(std::max(own[0] - kLeastShape, 1e-14));
      point[first + kLevel] =
          own[0] * (log_time - std::log(own[1])) - unit - log_time + std::log(own[0]);
    }
  }
}

bool HazardScaling::is_degenerate(const HazardLayout& at, const Vector& point) const {
  if (form.basis) return false;
  const Hazards hazards = HazardPoint(*this, at, point).hazards;
  Vector unseen(hazards.classes());
  for (Index k = 0; k < hazards.classes(); ++k) {
    for (Index j = 0; j < form.hazards; ++j) {
      // The SD of a Weibull's log times is 1.28 over its shape, so this is a fortieth of the
      // cohort's.
      if (hazards.parameters(form.baseline_at(j) + Weibull::kShape, k) * log_time_sd > 50)
        return true;
    }
    unseen[k] = hazards.log_event_free({k, Vector::Zero(form.covariates), 0}, first_entry);
  }
  return unseen.maxCoeff() - unseen.minCoeff() > 10;
}

HazardPoint::HazardPoint(const HazardScaling& scaling, const HazardLayout& at, const Vector& point)
    : hazards(scaling.form, link_parameters(scaling, at, point, links)) {}

void HazardPoint::move_scores(LaneArray& gradient, Matrix& scores, Index first_row) const {
  for (const Link& link : links) {
    scores.block<kLanes, 1>(first_row, link.coordinate) +=
        link.weight * as_matrix(gradient).col(link.parameter);
  }
  as_matrix(gradient).setZero();
}

}  // namespace cogtraj::survival
