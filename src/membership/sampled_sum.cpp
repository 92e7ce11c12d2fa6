#include "membership/sampled_sum.h"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace cogtraj::membership {

namespace {

// Lower counts give the proposal heavier tails than the posterior has.
constexpr double kTempering = 0.7;
constexpr Index kFactorsPerLog = 8;

template <class P>
COGTRAJ_INLINE P log_sum(const P& a, const P& b) {
  return max(a, b) + log(1.0 + exp(max(0.0 - abs(a - b), P(-50.0))));
}

}  // namespace

void SampledSum::add_point(const Workspace& work, const LaneArray& counts, RandomStream& random) {
  const auto first = static_cast<Index>(shapes_.size());
  for (LaneArray* all : {&shapes_, &weights_, &log_weights_}) all->resize(first + profiles_);
  Vector logs(profiles_);
  for (Index lane = 0; lane < kLanes; ++lane) {
    for (Index k = 0; k < profiles_; ++k) {
      double& shape = shapes_[first + k].person[lane];
      shape = kTempering * (work.concentration[k].person[lane] + counts[k].person[lane]);
      logs[k] = random.log_gamma(shape);
    }
    logs.array() -= logs.maxCoeff();
    logs.array() -= std::log(logs.array().exp().sum());
    for (Index k = 0; k < profiles_; ++k) {
      log_weights_[first + k].person[lane] = logs[k];
      weights_[first + k].person[lane] = std::exp(logs[k]);
    }
  }
  if (first + profiles_ < kPoints * profiles_) return;
  for (Index own = 0; own < kPoints; ++own) {
    weigh_points(&shapes_[own * profiles_]);
    for_each_slice([&](auto slice) COGTRAJ_KERNEL {
      for (Index m = 0; m < kPoints; ++m) {
        const auto height = slice(heights_[m]);
        slice.set(log_proposal_[m], own == 0 ? height : log_sum(slice(log_proposal_[m]), height));
      }
    });
  }
}

// The density is of the weights' logs, so that a weight of nearly zero costs no precision.
void SampledSum::weigh_points(const Lanes* concentrations) {
  Lanes constant;
  for (Index lane = 0; lane < kLanes; ++lane) {
    double all = 0;
    for (Index k = 0; k < profiles_; ++k) {
      all += concentrations[k].person[lane];
      constant.person[lane] -= boost::math::lgamma(concentrations[k].person[lane]);
    }
    constant.person[lane] += boost::math::lgamma(all);
  }
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    for (Index m = 0; m < kPoints; ++m) {
      auto height = slice(constant);
      for (Index k = 0; k < profiles_; ++k)
        height += slice(concentrations[k]) * slice(log_weights_[m * profiles_ + k]);
      slice.set(heights_[m], height);
    }
  });
}

void SampledSum::integrate(Workspace& work) {
  weigh_points(work.concentration.data());
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    for (Index j = 0; j < work.factors; ++j) {
      Lanes* const factor = &work.probability[j * profiles_];
      P scale = 0.0;
      for (Index k = 0; k < profiles_; ++k) scale += slice(factor[k]);
      for (Index k = 0; k < profiles_; ++k) slice.set(factor[k], slice(factor[k]) / scale);
      slice.add(work.log_likelihood, log(scale));
    }
    for (Index first = 0; first < work.factors; first += kFactorsPerLog) {
      for (Index m = 0; m < kPoints; ++m) {
        P product = 1.0;
        for (Index j = first; j < std::min(first + kFactorsPerLog, work.factors); ++j) {
          P mixture = 1e-35;
          for (Index k = 0; k < profiles_; ++k)
            mixture +=
                slice(weights_[m * profiles_ + k]) * slice(work.probability[j * profiles_ + k]);
          product *= mixture;
        }
        slice.add(heights_[m], log(product));
      }
    }
    P total = -1e300;
    for (Index m = 0; m < kPoints; ++m) {
      slice.add(heights_[m], -slice(log_proposal_[m]));
      total = log_sum(total, slice(heights_[m]));
    }
    for (Index m = 0; m < kPoints; ++m)
      slice.add(shares_[m], exp(max(slice(heights_[m]) - total, P(-50.0))));
    slice.add(work.log_likelihood, total);
  });
}

double SampledSum::error(Index lane) const {
  double total = 0, square = 0;
  for (const Lanes& share : shares_) {
    total += share.person[lane];
    square += share.person[lane] * share.person[lane];
  }
  return std::sqrt(std::max(square / (total * total) - 1.0 / kPoints, 0.0));
}

}  // namespace cogtraj::membership
