#include "core/leapfrog.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/linear_algebra.h"

namespace cogtraj {

namespace {

constexpr double kEnergyTolerance = 2.5;
constexpr int kMostParts = 256;
// Parameters are of order one, so no direction is taken to be wider than a variance of 1 / this.
constexpr double kLeastCurvature = 0.25;

}  // namespace

Leapfrog::Leapfrog(Objective target, Matrix root)
    : target_(std::move(target)),
      root_(std::move(root)),
      step_size_(std::pow(static_cast<double>(root_.rows()), -0.25)) {}

void Leapfrog::evaluate(PhasePoint& point) const {
  Vector gradient = Vector::Zero(point.position.size());
  point.log_density = target_(point.position, gradient);
  point.force.noalias() = root_.transpose() * gradient;
  if (!std::isfinite(point.log_density) || !point.force.allFinite()) {
    point.log_density = -std::numeric_limits<double>::infinity();
    point.force.setZero();
  }
}

PhasePoint Leapfrog::at(const Vector& position) const {
  PhasePoint point{position, Vector::Zero(position.size()), Vector(position.size())};
  evaluate(point);
  return point;
}

bool Leapfrog::integrate(PhasePoint& point, double time, int parts) const {
  const double start = point.energy();
  const double size = time / parts;
  for (int part = 0; part < parts; ++part) {
    point.momentum += 0.5 * size * point.force;
    point.position.noalias() += size * (root_ * point.momentum);
    evaluate(point);
    if (std::isinf(point.log_density)) return false;
    point.momentum += 0.5 * size * point.force;
  }
  return std::abs(point.energy() - start) < kEnergyTolerance;
}

StepResult Leapfrog::step(PhasePoint& point, double direction) const {
  const double time = direction * step_size_;
  const PhasePoint start = point;
  int parts = 1;
  while (!integrate(point, time, parts)) {
    if (parts == kMostParts) return StepResult::kDivergent;
    point = start;
    parts *= 2;
  }
  for (int fewer = 1; fewer < parts; fewer *= 2) {
    PhasePoint back = point;
    if (integrate(back, -time, fewer)) return StepResult::kIrreversible;
  }
  return parts == 1 ? StepResult::kWhole : StepResult::kRefined;
}

Matrix curvature_root(const Objective& target, const Vector& position) {
  TaskRunner in_line;
  const Matrix information = numerical_information(target, position, in_line);
  if (!information.allFinite()) return 0.1 * Matrix::Identity(position.size(), position.size());
  const Spectrum curvature = spectrum(information);
  const Vector widths = curvature.values.cwiseAbs().cwiseMax(kLeastCurvature).array().rsqrt();
  // The symmetric root, which unlike the eigenvectors changes little when the data change little.
  return curvature.vectors * widths.asDiagonal() * curvature.vectors.transpose();
}

}  // namespace cogtraj
