#include "progression/random_lines.h"

#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/column_summary.h"
#include "core/linear_algebra.h"
#include "core/optimiser.h"

namespace cogtraj::progression {

namespace {

constexpr Index kTerms = 4;
constexpr Index kPeoplePerTask = 512;

// Below, Z is a person's intercept and time, and W their curve's terms followed by their values.
using Row = Eigen::Matrix<double, kTerms + 1, 1>;
using Products = Eigen::Matrix<double, kTerms + 1, kTerms + 1>;

struct Person {
  Eigen::Matrix2d zz = Eigen::Matrix2d::Zero();
  Eigen::Matrix<double, 2, kTerms + 1> zw = Eigen::Matrix<double, 2, kTerms + 1>::Zero();

  // The inverse of I + L'Z'ZL.
  Eigen::Matrix2d shrinkage(const Eigen::Matrix2d& factor) const {
    const Eigen::Matrix2d m = Eigen::Matrix2d::Identity() + factor.transpose() * zz * factor;
    return (m.trace() * Eigen::Matrix2d::Identity() - m) / (m(0, 0) * m(1, 1) - m(0, 1) * m(0, 1));
  }
};

// How many of a group's terms its times can tell apart.
Index count_terms(const Products& products) {
  Index terms = kTerms;
  for (; terms > 1; --terms) {
    const std::optional<Matrix> root = cholesky(products.topLeftCorner(terms, terms));
    if (root && root->diagonal().minCoeff() > 1e-6 * root->diagonal().maxCoeff()) break;
  }
  return terms;
}

// The likelihood in L, a factor of the lines' covariance over the noise's. Each person enters
// through a few sums, of standardised values.
class Profile {
 public:
  Profile(const Measure& measure, TaskRunner& runner)
      : measure_(measure),
        runner_(runner),
        values_(summarise_column(measure.value)),
        people_(measure.layout.people()),
        products_(measure.groups, Products::Zero()),
        contrasts_(kTerms + 1, measure.groups) {
    const ColumnSummary time = summarise_column(measure.line_time);
    for (Index i = 0; i < measure.layout.people(); ++i) {
      for (Index row = measure.layout.first_row(i); row < measure.layout.first_row(i + 1); ++row) {
        const double x = measure.curve_time[row];
        Row w;
        w << 1, x, x * x, x * x * x, (measure.value[row] - values_.mean) / values_.sd;
        const Eigen::Vector2d z(1, (measure.line_time[row] - time.mean) / (time.sd + 1e-300));
        people_[i].zz += z * z.transpose();
        people_[i].zw += z * w.transpose();
        products_[measure.group[i]] += w * w.transpose();
      }
    }
    for (const Products& products : products_) terms_.push_back(count_terms(products));
  }

  double evaluate(const Vector& point, Vector& gradient) {
    constexpr double kTwoPi = 6.283185307179586;
    Eigen::Matrix2d factor;
    factor << point[0], 0, point[1], point[2];
    const auto visits = static_cast<double>(measure_.layout.rows());
    const double variance = solve_curves(factor) / visits;
    // The coefficients are at their best, so they add nothing to the gradient.
    const auto add_person = [&](Index i, Eigen::Vector4d& sum) {
      const Person& person = people_[i];
      const Eigen::Matrix2d shrinkage = person.shrinkage(factor);
      const Eigen::Vector2d evidence = person.zw * contrasts_.col(measure_.group[i]);
      const Eigen::Vector2d line = shrinkage * (factor.transpose() * evidence);
      const Eigen::Matrix2d pull = person.zz * factor;
      const Eigen::Matrix2d slope =
          (evidence - pull * line) * line.transpose() / variance - pull * shrinkage;
      const double determinant = shrinkage(0, 0) * shrinkage(1, 1) - std::pow(shrinkage(0, 1), 2);
      sum += Eigen::Vector4d(0.5 * std::log(determinant), slope(0, 0), slope(1, 0), slope(1, 1));
    };
    const auto total = sum_over_people<Eigen::Vector4d>(Eigen::Vector4d::Zero(), add_person);
    gradient = total.tail<3>();
    return total[0] - 0.5 * visits * (1 + std::log(kTwoPi * variance * values_.sd * values_.sd));
  }

  // At the point last evaluated.
  RandomLines report(double log_likelihood) const {
    RandomLines result{-2 * log_likelihood, -values_.sd * contrasts_.topRows(kTerms), 0};
    result.coefficients.row(0).array() += values_.mean;
    for (const Index terms : terms_) result.terms += terms;
    return result;
  }

 private:
  template <class Sum, class Add>
  Sum sum_over_people(const Sum& zero, const Add& add) const {
    const auto sum_range = [&](Index first, Index end) {
      Sum sum = zero;
      for (Index i = first; i < end; ++i) add(i, sum);
      return sum;
    };
    return runner_.sum_ranges(measure_.layout.people(), kPeoplePerTask, sum_range);
  }

  // Generalised least squares for each group. Returns the weighted sum of squared residuals.
  double solve_curves(const Eigen::Matrix2d& factor) {
    constexpr Index kWidth = kTerms + 1;
    const Matrix zero = Matrix::Zero(kWidth, kWidth * measure_.groups);
    const Matrix explained = sum_over_people(zero, [&](Index i, Matrix& sum) {
      const Eigen::Matrix<double, 2, kWidth> image = factor.transpose() * people_[i].zw;
      sum.block<kWidth, kWidth>(0, kWidth * measure_.group[i]) +=
          image.transpose() * (people_[i].shrinkage(factor) * image);
    });
    double squares = 0;
    for (Index group = 0; group < measure_.groups; ++group) {
      const Products left = products_[group] - explained.middleCols(kWidth * group, kWidth);
      const Index terms = terms_[group];
      const std::optional<Matrix> root = cholesky(left.topLeftCorner(terms, terms));
      if (!root) return std::nan("");
      contrasts_.col(group) = Row::Unit(kTerms);
      contrasts_.col(group).head(terms) = -cholesky_solve(*root, left.col(kTerms).head(terms));
      squares += left.col(kTerms).dot(contrasts_.col(group));
    }
    return squares;
  }

  const Measure& measure_;
  TaskRunner& runner_;
  const ColumnSummary values_;
  std::vector<Person> people_;
  std::vector<Products> products_;
  std::vector<Index> terms_;
  // W times a group's column is its residuals.
  Eigen::Matrix<double, kTerms + 1, Eigen::Dynamic> contrasts_;
};

}  // namespace

RandomLines fit_random_lines(const Measure& measure, TaskRunner& runner) {
  Profile profile(measure, runner);
  // On this scale a variance reaches zero, or dwarfs the noise, in a few steps.
  const Objective objective = [&](const Vector& point, Vector& gradient) {
    const double value = profile.evaluate(point.array().sinh(), gradient);
    gradient.array() *= point.array().cosh();
    return value;
  };
  // Where the intercepts hardly vary, each sign of their correlation with the slopes has a maximum.
  const auto climb = [&](double sign) {
    return maximise(objective, Eigen::Vector3d(0.5, 0.5 * sign, 0.5), {200, 1e-7, 0.4});
  };
  Optimum best = climb(1);
  if (Optimum other = climb(-1); other.value > best.value) best = std::move(other);

  const Vector factor = best.point.array().sinh();
  const double value = profile.evaluate(factor, best.gradient);
  // If the lines fit exactly, each value that they do not need adds one to this slope.
  const bool bounded = std::abs(best.gradient.dot(factor)) < 0.5 && factor.norm() < 1e6;
  return profile.report(bounded ? value : -std::numeric_limits<double>::infinity());
}

}  // namespace cogtraj::progression
