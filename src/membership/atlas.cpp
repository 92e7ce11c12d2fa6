#include "membership/atlas.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linear_algebra.h"

namespace cogtraj::membership {

namespace {

constexpr double kFreedom = 16;
constexpr int kRounds = 10;

// Of a weighted sample. Its covariance is drawn toward its diagonal, and that toward a share of
// everybody's `variances`.
Atlas::Region fit_region(const Matrix& draws, const Vector& weights, const Vector& variances) {
  const double total = weights.sum(), prior = 0.5 * static_cast<double>(draws.rows());
  const Vector centre = draws * weights / total;
  std::vector<Index> members;
  for (Index j = 0; j < draws.cols(); ++j) {
    if (weights[j] > 1e-3) members.push_back(j);
  }
  Matrix centred(draws.rows(), static_cast<Index>(members.size()));
  for (Index j = 0; j < centred.cols(); ++j)
    centred.col(j) = (draws.col(members[j]) - centre) * std::sqrt(weights[members[j]]);
  Matrix scatter = centred * centred.transpose();
  scatter.diagonal() += (prior * scatter.diagonal() + 0.1 * variances) / (total + 1);
  const Spectrum parts = spectrum(scatter * (0.9 / (total + prior)));
  const Vector widths = parts.values.cwiseMax(1e-14).cwiseSqrt();
  const double share = total / static_cast<double>(draws.cols());
  return {share, centre, parts.vectors * widths.asDiagonal(),
          widths.cwiseInverse().asDiagonal() * parts.vectors.transpose(),
          -widths.array().log().sum()};
}

// At a standardised point of this squared length.
double log_density_at(const Atlas::Region& region, double square) {
  const double power = 0.5 * (kFreedom + static_cast<double>(region.centre.size()));
  return std::log(region.share) + region.log_scale - power * std::log1p(square / kFreedom);
}

}  // namespace

// EM, which starts from stretches of the chains since a chain lingers in each mode.
Atlas::Atlas(const Matrix& draws, Index profiles, TaskRunner& runner) : profiles_(profiles) {
  const Index count = std::clamp<Index>(draws.cols() / (6 * draws.rows()), 4, 16);
  const Vector variances =
      (draws.colwise() - draws.rowwise().mean()).array().square().rowwise().mean() + 1e-12;
  Matrix weights = Matrix::Zero(draws.cols(), count);
  for (Index j = 0; j < draws.cols(); ++j) weights(j, j * count / draws.cols()) = 1;
  regions.resize(count);
  for (int round = 0; round < kRounds; ++round) {
    runner.for_each(count, [&](Index c) {
      regions[c] = fit_region(draws, weights.col(c).array() + 1e-9, variances);
      const Matrix standard = regions[c].inverse_root * (draws.colwise() - regions[c].centre);
      for (Index j = 0; j < draws.cols(); ++j)
        weights(j, c) = log_density_at(regions[c], standard.col(j).squaredNorm());
    });
    weights = (weights.colwise() - weights.rowwise().maxCoeff()).array().exp().eval();
    weights = (weights.array().colwise() / weights.rowwise().sum().array()).eval();
  }
  // The chains may have seen too little of a region, so the shares are evened out.
  for (Region& region : regions) region.share = std::sqrt(region.share);

  std::vector<Index> order(profiles);
  std::iota(order.begin(), order.end(), 0);
  do {
    orderings_.push_back(order);
  } while (std::next_permutation(order.begin(), order.end()));
}

Vector Atlas::reordered(const Vector& point, Index ordering) const {
  const Index rows = point.size() / profiles_;
  Vector result(point.size());
  for (Index k = 0; k < profiles_; ++k)
    result.segment(k * rows, rows) = point.segment(orderings_[ordering][k] * rows, rows);
  return result;
}

Matrix Atlas::log_densities(const Vector& point) const {
  const Index rows = point.size() / profiles_;
  Matrix result(static_cast<Index>(regions.size()), static_cast<Index>(orderings_.size()));
  // What each profile adds to the standardised point in each place, which orderings then share.
  Matrix parts(point.size(), profiles_ * profiles_);
  Vector standard(point.size());
  for (Index c = 0; c < result.rows(); ++c) {
    const Region& region = regions[c];
    for (Index place = 0; place < profiles_; ++place) {
      const Matrix gaps = MatrixView(point.data(), rows, profiles_).colwise() -
                          region.centre.segment(place * rows, rows);
      parts.middleCols(place * profiles_, profiles_).noalias() =
          region.inverse_root.middleCols(place * rows, rows) * gaps;
    }
    for (Index o = 0; o < result.cols(); ++o) {
      standard.setZero();
      for (Index place = 0; place < profiles_; ++place)
        standard += parts.col(place * profiles_ + orderings_[o][place]);
      result(c, o) = log_density_at(region, standard.squaredNorm());
    }
  }
  return result;
}

Vector Atlas::draw(RandomStream& random) const {
  std::vector<double> shares;
  shares.reserve(regions.size());
  for (const Region& region : regions) shares.push_back(region.share);
  const Region& region =
      regions[random.categorical(shares.data(), static_cast<Index>(shares.size()))];
  const double spread = std::sqrt(0.5 * kFreedom * std::exp(-random.log_gamma(0.5 * kFreedom)));
  return region.centre + spread * region.root * random.normals(region.centre.size());
}

}  // namespace cogtraj::membership
