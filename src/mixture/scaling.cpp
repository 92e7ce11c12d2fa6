#include "mixture/scaling.h"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj::mixture {

namespace {

// A map of each process's random effects, times that process's multiplier.
Matrix map_effects(const Shape& shape, const Matrix& span_map, const Vector& multipliers) {
  const Index each = shape.effects / shape.processes;
  Matrix map = Matrix::Zero(shape.effects, shape.effects);
  for (Index m = 0; m < shape.processes; ++m) {
    map.block(m * each, m * each, each, each) = multipliers[m] * span_map.topLeftCorner(each, each);
  }
  return map;
}

// The unit of each residual variance, and of each serial one.
Vector residual_units(const Shape& shape, const Scaling& scaling) {
  return Vector::NullaryExpr(shape.levels, [&](Index level) {
    return std::pow(scaling.units[level * shape.outcomes / shape.levels], 2);
  });
}

Vector serial_units(const Shape& shape, const Scaling& scaling) {
  return scaling.units.head(shape.serials).cwiseAbs2() / (shape.decays > 0 ? 1 : scaling.time_unit);
}

// The rows that tie each process to its outcomes and to time.
void measurement_estimates(const Shape& shape, const Scaling& scaling, const Parameters& from,
                           Vector& estimates) {
  for (Index m = 0; m < shape.outcomes; ++m) {
    estimates.segment(shape.link_at + scaling.first_link(m), scaling.families[m].start.size()) =
        scaling.families[m].link->to_estimates(scaling.link_of(m, from.link));
  }
  for (Index j = 0; j < shape.loadings; ++j) {
    const double loading = from.loadings[j] * scaling.units[j + 1] / scaling.units[0];
    estimates[shape.loading_at + j] = loading;
    estimates[shape.offset_at + j] = scaling.centres[j + 1] +
                                     scaling.units[j + 1] * from.offsets[j] -
                                     loading * scaling.centres[0];
  }
  estimates.segment(shape.specific_at, shape.specifics) =
      from.specific_sds.cwiseProduct(scaling.units.head(shape.specifics)).cwiseAbs2();
  estimates.segment(shape.serial_at, shape.serials) =
      from.serial_sds.cwiseAbs2().cwiseProduct(serial_units(shape, scaling));
  estimates.segment(shape.decay_at, shape.decays) =
      from.log_decays.array().exp() / scaling.time_unit;
}

// `to` arrives with the estimates in the places of these coordinates.
void measurement_coordinates(const Shape& shape, const Scaling& scaling, Parameters& to) {
  for (Index m = 0; m < shape.outcomes; ++m) {
    to.link.segment(scaling.first_link(m), scaling.families[m].start.size()) =
        scaling.families[m].link->to_coordinates(scaling.link_of(m, to.link));
  }
  for (Index j = 0; j < shape.loadings; ++j) {
    to.offsets[j] += to.loadings[j] * scaling.centres[0] - scaling.centres[j + 1];
    to.offsets[j] /= scaling.units[j + 1];
    to.loadings[j] *= scaling.units[0] / scaling.units[j + 1];
  }
  to.specific_sds = to.specific_sds.cwiseSqrt().cwiseQuotient(scaling.units.head(shape.specifics));
  to.serial_sds = to.serial_sds.cwiseQuotient(serial_units(shape, scaling)).cwiseSqrt();
  to.log_decays = (to.log_decays * scaling.time_unit).array().log();
}

}  // namespace

Vector to_estimates(const Shape& shape, const Scaling& scaling, const Vector& point) {
  Parameters parameters = decode(shape, point);
  // The other covariances are given as multiples of the first class's, which must not be lost.
  parameters.classes[0].scale = std::max(std::abs(parameters.classes[0].scale), 1e-50);
  Vector estimates(shape.size());
  const Index own = shape.own / shape.processes, shared = shape.shared / shape.processes;
  for (Index m = 0; m < shape.processes; ++m) {
    const Vector common = scaling.least_squares.col(m) +
                          scaling.units[m] * (scaling.fixed_inverse.rightCols(shared) *
                                              parameters.shared.segment(m * shared, shared));
    estimates.segment(shape.shared_at + m * shared, shared) = common.tail(shared);
    for (Index k = 0; k < shape.classes; ++k) {
      estimates.segment(shape.at[k].mean + m * own, own) =
          common.head(own) + scaling.units[m] * (scaling.fixed_inverse.topLeftCorner(own, own) *
                                                 parameters.classes[k].mean.segment(m * own, own));
    }
  }
  measurement_estimates(shape, scaling, parameters, estimates);
  if (scaling.hazards) scaling.hazards->to_estimates(shape.hazards, point, 0, estimates);

  const Matrix to_user = map_effects(shape, scaling.span_inverse, scaling.units);
  // The first class goes last, since a shared position holds its value.
  for (Index k = shape.classes - 1; k >= 0; --k) {
    const ClassParameters& one = parameters.classes[k];
    const Matrix factor = one.scale * (to_user * one.factor);
    estimates.segment(shape.at[k].factor, shape.moments) =
        shape.free_entries(factor * factor.transpose());
    if (shape.scales > 0) {
      estimates[shape.at[k].scale] = std::pow(one.scale / parameters.classes[0].scale, 2);
    }
    estimates.segment(shape.at[k].residual, shape.levels) =
        residual_units(shape, scaling).cwiseProduct(one.variances);
    if (k == 0) continue;
    estimates.segment(shape.at[k].logits, shape.predictors) =
        scaling.membership_inverse * one.logits;
  }
  return estimates;
}

Vector to_point(const Shape& shape, const Scaling& scaling, const Vector& estimates) {
  const Matrix to_working = map_effects(shape, scaling.span_root, scaling.units.cwiseInverse());
  Parameters parameters = decode(shape, estimates);
  const Index own = shape.own / shape.processes, shared = shape.shared / shape.processes;
  Vector coefficients(own + shared);
  const double largest_ratio =
      shape.scales > 0 ? estimates.segment(shape.at[0].scale, shape.scales).maxCoeff() : 1;
  for (Index k = 0; k < shape.classes; ++k) {
    ClassParameters& one = parameters.classes[k];
    for (Index m = 0; m < shape.processes; ++m) {
      coefficients.head(own) = one.mean.segment(m * own, own);
      coefficients.tail(shared) = estimates.segment(shape.shared_at + m * shared, shared);
      const Vector working =
          scaling.fixed_root * ((coefficients - scaling.least_squares.col(m)) / scaling.units[m]);
      one.mean.segment(m * own, own) = working.head(own);
      parameters.shared.segment(m * shared, shared) = working.tail(shared);
    }
    const Matrix covariance = one.factor.selfadjointView<Eigen::Lower>();
    one.factor =
        covariance_factor(largest_ratio * to_working * covariance * to_working.transpose());
    if (shape.scales > 0) one.scale = std::sqrt(one.scale / largest_ratio);
    one.variances = estimates.segment(shape.at[k].residual, shape.levels)
                        .cwiseQuotient(residual_units(shape, scaling));
    one.logits = scaling.membership_root * one.logits;
  }
  measurement_coordinates(shape, scaling, parameters);
  Vector point = encode(shape, parameters);
  if (scaling.hazards) scaling.hazards->to_point(shape.hazards, estimates, 0, point);
  return point;
}

}  // namespace cogtraj::mixture
