#include "core/warm_up.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/linear_algebra.h"

namespace cogtraj {

namespace {

// Shares of the warm-up at which the metric is renewed. What is left tunes the step size alone.
constexpr std::array<double, 3> kWindowEnds = {0.12, 0.35, 0.85};
constexpr Index kShortestWindow = 10;
constexpr double kLongestStep = 1.5;

Matrix symmetric_power(const Matrix& symmetric, double power) {
  const Spectrum parts = spectrum(symmetric);
  const Vector values = parts.values.cwiseMax(1e-12).array().pow(power);
  return parts.vectors * values.asDiagonal() * parts.vectors.transpose();
}

// The covariance of the columns, drawn towards the identity, which stands for the metric in use.
Matrix shrunk_covariance(const Matrix& columns) {
  const Matrix centred = columns.colwise() - columns.rowwise().mean();
  const double prior_weight = 0.5 * static_cast<double>(columns.rows());
  Matrix scatter = centred * centred.transpose();
  scatter.diagonal().array() += prior_weight;
  return scatter / (static_cast<double>(columns.cols()) + prior_weight);
}

}  // namespace

WarmUp::WarmUp(int iterations, double acceptance, Target target, Index dimension)
    : iterations_(iterations),
      acceptance_(acceptance),
      target_(target),
      positions_(dimension, iterations),
      forces_(dimension, iterations) {}

bool WarmUp::learn(const PhasePoint& point, double acceptance, Leapfrog& dynamics) {
  if (done_ == iterations_) return false;
  ++done_;
  positions_.col(filled_) = point.position;
  forces_.col(filled_++) = point.force;

  const double gain = 1.5 / (static_cast<double>(filled_) + (done_ == filled_ ? 1 : 5));
  const double size = dynamics.step_size() * std::exp(gain * (acceptance - acceptance_));
  dynamics.set_step_size(std::min(size, kLongestStep));

  if (!ends_window()) return false;
  dynamics.set_root(better_root(dynamics.root()));
  filled_ = 0;
  return true;
}

bool WarmUp::ends_window() const {
  const auto is_now = [&](double share) { return done_ == static_cast<int>(share * iterations_); };
  return filled_ >= kShortestWindow && std::any_of(kWindowEnds.begin(), kWindowEnds.end(), is_now);
}

// The geometric mean of the draws' covariance and the forces' inverse covariance. Their sampling
// errors cancel for a normal target, so a short window is enough.
Matrix WarmUp::better_root(const Matrix& root) const {
  const Matrix precision = shrunk_covariance(forces_.leftCols(filled_));
  const Matrix force_root = symmetric_power(precision, -0.5);
  if (target_ == Target::kChanging) return root * force_root;

  const Matrix inverse_root = symmetric_power(root.transpose() * root, -1) * root.transpose();
  const Matrix covariance = shrunk_covariance(inverse_root * positions_.leftCols(filled_));
  const Matrix half = symmetric_power(precision, 0.5);
  const Matrix mean = force_root * symmetric_power(half * covariance * half, 0.5) * force_root;
  return root * symmetric_power(mean, 0.5);
}

}  // namespace cogtraj
