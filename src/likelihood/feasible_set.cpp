#include "likelihood/feasible_set.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linear_algebra.h"

namespace cogtraj::likelihood {

namespace {

Matrix take_columns(const Matrix& all, const std::vector<Index>& chosen) {
  return Matrix::NullaryExpr(all.rows(), static_cast<Index>(chosen.size()),
                             [&](Index i, Index j) { return all(i, chosen[j]); });
}

}  // namespace

FeasibleSet::FeasibleSet(const PersonModel& model, const Vector& start)
    : model_(model), targets_(model.constraints.targets), free_(start.size()), origin_(start) {
  std::iota(free_.begin(), free_.end(), 0);
  if (model.constraints.empty()) return;
  for (Index i = 0; i < targets_.size(); ++i) {
    if (std::isnan(targets_[i])) targets_[i] = model.constraints.equations.row(i).dot(start);
  }
  if (!model.constraints.nonlinear.empty()) group_coordinates(start);
  origin_ = restore(start, free_, 100);
  if (!origin_) return;
  dependent_ = independent_columns(linearise(*origin_).leftCols(start.size()));
  for (const Index j : dependent_) free_.erase(std::find(free_.begin(), free_.end(), j));
  origin_tangents_ = find_tangents(*origin_);
}

std::optional<Vector> FeasibleSet::point(const Vector& offset) const {
  if (!origin_) return std::nullopt;
  if (model_.constraints.empty()) return *origin_ + offset;
  Vector along = *origin_ + origin_tangents_ * offset;
  if (model_.constraints.nonlinear.empty()) return along;
  return restore(along, dependent_, 12);
}

Matrix FeasibleSet::tangents(const Vector& point) const {
  if (model_.constraints.empty()) return Matrix::Identity(point.size(), point.size());
  return model_.constraints.nonlinear.empty() ? origin_tangents_ : find_tangents(point);
}

void FeasibleSet::group_coordinates(const Vector& start) {
  // At the start itself, a coordinate of zero may hide the effect of another.
  const Vector general = start.array() + 0.0123;
  const Vector gaps = nonlinear_gaps(general);
  for (int j = 0; j < start.size(); ++j) {
    const Vector moved = nonlinear_gaps(general + 0.01 * Vector::Unit(start.size(), j));
    const auto affected = moved.array() != gaps.array();
    if (!affected.any()) continue;
    auto group = std::find_if(groups_.begin(), groups_.end(), [&](const IntVector& taken) {
      return !(affected && taken.array() != kNone).any();
    });
    if (group == groups_.end())
      group = groups_.insert(group, IntVector::Constant(gaps.size(), kNone));
    *group = affected.select(j, group->array());
  }
}

Vector FeasibleSet::nonlinear_gaps(const Vector& point) const {
  const std::vector<Constraints::Held>& all = model_.constraints.nonlinear;
  if (all.empty()) return {};
  const Vector estimates = model_.estimates(point);
  return Vector::NullaryExpr(static_cast<Index>(all.size()), [&](Index i) {
    const auto& [row, value, on_log_scale] = all[i];
    if (!on_log_scale) return estimates[row] - value;
    // From far above, Newton's step on the log of an SD would jump past zero. So it goes straight.
    const double ratio = estimates[row] / value;
    return ratio < 2 ? std::log(ratio) : std::log(2.0) + (ratio - 2) / 2;
  });
}

Matrix FeasibleSet::linearise(const Vector& point) const {
  constexpr double kStep = 1e-6;
  const Index size = point.size();
  const Vector gaps = nonlinear_gaps(point);
  Matrix system = Matrix::Zero(targets_.size() + gaps.size(), size + 1);
  for (Index i = 0; i < targets_.size(); ++i) {
    system.row(i).head(size) = model_.constraints.equations.row(i);
    system(i, size) = system.row(i).head(size).dot(point) - targets_[i];
  }
  system.col(size).tail(gaps.size()) = gaps;
  for (const IntVector& group : groups_) {
    Vector step = Vector::Zero(size);
    for (Index i = 0; i < gaps.size(); ++i) {
      if (group[i] != kNone) step[group[i]] = kStep;
    }
    const Vector change = nonlinear_gaps(point + step) - nonlinear_gaps(point - step);
    for (Index i = 0; i < gaps.size(); ++i) {
      if (group[i] != kNone) system(targets_.size() + i, group[i]) = change[i] / (2 * kStep);
    }
  }
  for (Index i = 0; i < system.rows(); ++i) {
    const double length = system.row(i).head(size).norm();
    if (length > 0) system.row(i) /= length;
  }
  return system;
}

std::optional<Vector> FeasibleSet::restore(Vector point, const std::vector<Index>& moving,
                                           int steps) const {
  for (; steps > 0; --steps) {
    const Matrix system = linearise(point);
    if (!system.allFinite()) break;
    const double gap = system.rightCols(1).lpNorm<Eigen::Infinity>();
    if (gap < 1e-13) return point;
    // Only the step for the nonlinear constraints can overshoot, so only that is limited.
    Matrix gaps = system.rightCols(1).replicate(1, 2);
    gaps.col(0).tail(gaps.rows() - targets_.size()).setZero();
    gaps.col(1).head(targets_.size()).setZero();
    const Matrix parts = least_squares(take_columns(system, moving), gaps);
    const Vector change =
        parts.col(0) + parts.col(1) / std::max(1.0, 2 * parts.col(1).lpNorm<Eigen::Infinity>());
    const double length = change.lpNorm<Eigen::Infinity>();
    for (Index j = 0; j < change.size(); ++j) point[moving[j]] -= change[j];
    // Newton's method converges quadratically, so that step has left only rounding error.
    if (length < 1e-6 && gap < 1e-6) return point;
  }
  return std::nullopt;
}

Matrix FeasibleSet::find_tangents(const Vector& point) const {
  const Matrix system = linearise(point);
  const Matrix slopes =
      least_squares(take_columns(system, dependent_), take_columns(system, free_));
  Matrix result = Matrix::Zero(point.size(), dimension());
  for (Index j = 0; j < dimension(); ++j) result(free_[j], j) = 1;
  for (Index i = 0; i < slopes.rows(); ++i) result.row(dependent_[i]) = -slopes.row(i);
  return result;
}

}  // namespace cogtraj::likelihood
