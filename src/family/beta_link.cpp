#include "family/beta_link.h"

#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace cogtraj::family {

Matrix BetaLink::tabulate(const Vector& coordinates, const Vector& scores) const {
  namespace policies = boost::math::policies;
  const policies::policy<policies::promote_double<false>,
                         policies::domain_error<policies::ignore_error>,
                         policies::overflow_error<policies::ignore_error>,
                         policies::evaluation_error<policies::ignore_error>>
      quietly;
  const double a = std::exp(coordinates[0]), b = std::exp(coordinates[1]);
  const double width = range_[1] - range_[0];
  const auto share = [&](double score) { return (score - range_[0]) / width; };
  const auto below = [&](double score) { return boost::math::ibeta(a, b, share(score), quietly); };
  const double origin = below(anchors_[0]);
  const double unit = (anchors_[1] - anchors_[0]) / (below(anchors_[1]) - origin);
  const double constant = std::log(unit / width / boost::math::beta(a, b, quietly));
  Matrix result(2, scores.size());
  for (Index i = 0; i < scores.size(); ++i) {
    const double x = share(scores[i]);
    result(0, i) = anchors_[0] + unit * (below(scores[i]) - origin);
    result(1, i) = constant + (a - 1) * std::log(x) + (b - 1) * std::log1p(-x);
  }
  return result;
}

LinkValues BetaLink::evaluate(const Vector& coordinates, const Vector& scores) const {
  constexpr double kStep = 1e-5;
  const Matrix here = tabulate(coordinates, scores);
  LinkValues result{here.row(0), here.row(1), Matrix(2, scores.size()), Matrix(2, scores.size())};
  for (Index j = 0; j < 2; ++j) {
    const Vector step = kStep * Vector::Unit(2, j);
    const Matrix change =
        tabulate(coordinates + step, scores) - tabulate(coordinates - step, scores);
    result.value_derivatives.row(j) = change.row(0) / (2 * kStep);
    result.log_slope_derivatives.row(j) = change.row(1) / (2 * kStep);
  }
  return result;
}

}  // namespace cogtraj::family
