#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "family/link.h"

namespace cogtraj::family {

// A B-spline with increasing coefficients, of which two are anchored. Of degree one, with a knot
// between each pair of scores, its coefficients are free thresholds.
//
// Each rise between coefficients is that of `start` times the square of a coordinate, so that zero
// is an ordinary point. One rise, the reference, has none.
class SplineLink final : public Link {
 public:
  SplineLink(Vector knots, Vector start, Index low, Index high, Index reference)
      : knots_(std::move(knots)),
        start_(std::move(start)),
        degree_(knots_.size() - start_.size() - 1),
        low_(low),
        high_(high),
        reference_(reference) {}

  LinkValues evaluate(const Vector& coordinates, const Vector& scores) const override {
    Matrix slopes;
    const Vector coefficients = find_coefficients(coordinates, slopes);
    const Matrix zero = Matrix::Zero(coordinates.size(), scores.size());
    LinkValues result{Vector::Zero(scores.size()), Vector(scores.size()), zero, zero};
    for (Index i = 0; i < scores.size(); ++i) {
      const auto [first, heights, gradients] = basis(scores[i]);
      double slope = 0;
      for (Index j = 0; j <= degree_; ++j) {
        result.value[i] += heights[j] * coefficients[first + j];
        slope += gradients[j] * coefficients[first + j];
        result.value_derivatives.col(i) += heights[j] * slopes.col(first + j);
        result.log_slope_derivatives.col(i) += gradients[j] * slopes.col(first + j);
      }
      result.log_slope[i] = std::log(slope);
      result.log_slope_derivatives.col(i) /= slope;
    }
    return result;
  }

  Vector to_estimates(const Vector& coordinates) const override {
    Matrix slopes;
    const Vector coefficients = find_coefficients(coordinates, slopes);
    return Vector::NullaryExpr(coordinates.size(), [&](Index j) { return coefficients[free(j)]; });
  }

  Vector to_coordinates(const Vector& estimates) const override {
    Vector all = start_;
    for (Index j = 0; j < estimates.size(); ++j) all[free(j)] = estimates[j];
    const auto growth = [&](Index k) {
      return (all[k + 1] - all[k]) / (start_[k + 1] - start_[k]);
    };
    return Vector::NullaryExpr(estimates.size(), [&](Index j) {
      return std::sqrt(std::abs(growth(j + (j >= reference_ ? 1 : 0)) / growth(reference_)));
    });
  }

 private:
  // The position of the j-th coefficient that is not anchored.
  Index free(Index j) const { return j < low_ ? j : j + 1 < high_ ? j + 1 : j + 2; }

  Vector find_coefficients(const Vector& coordinates, Matrix& slopes) const {
    Vector sums = Vector::Zero(start_.size());
    slopes.setZero(coordinates.size(), start_.size());
    for (Index k = 0; k + 1 < start_.size(); ++k) {
      const Index j = k - (k > reference_ ? 1 : 0);
      const double root = k == reference_ ? 1 : coordinates[j];
      const double rise = start_[k + 1] - start_[k];
      sums[k + 1] = sums[k] + rise * root * root;
      slopes.col(k + 1) = slopes.col(k);
      if (k != reference_) slopes(j, k + 1) = 2 * rise * root;
    }
    const double span = start_[high_] - start_[low_];
    const double between = sums[high_] - sums[low_];
    const Vector shares = (sums.array() - sums[low_]) / between;
    slopes.colwise() -= Vector(slopes.col(low_));
    slopes -= Vector(slopes.col(high_)) * shares.transpose();
    slopes *= span / between;
    return start_[low_] + span * shares.array();
  }

  struct Basis {
    Index first;
    std::array<double, 4> heights{1}, gradients{};
  };

  // The basis functions that are not zero at x, by the recursion of Cox and de Boor.
  Basis basis(double x) const {
    const double* const inner = knots_.data() + degree_ + 1;
    Basis result{std::upper_bound(inner, knots_.data() + start_.size(), x) - inner};
    for (Index order = 1; order <= degree_; ++order) {
      double carried = 0, carried_slope = 0;
      for (Index j = 0; j < order; ++j) {
        const double right = inner[result.first + j], left = inner[result.first + j - order];
        const double share = result.heights[j] / (right - left);
        result.heights[j] = carried + (right - x) * share;
        result.gradients[j] = carried_slope - static_cast<double>(order) * share;
        carried = (x - left) * share;
        carried_slope = static_cast<double>(order) * share;
      }
      result.heights[order] = carried;
      result.gradients[order] = carried_slope;
    }
    return result;
  }

  // With each end repeated.
  Vector knots_;
  Vector start_;
  Index degree_, low_, high_, reference_;
};

}  // namespace cogtraj::family
