#include "membership/indicators.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace cogtraj::membership {

namespace {

// So many steps of a rising factorial can be multiplied before their log must be taken.
constexpr Index kStepsPerLog = 6;

// One pass over the factors. Each profile's chance is its probability times its prior weight, to
// which a collapsed pass adds the other factors' counts.
void sweep(Workspace& work, const Lanes* prior, bool collapsed, const LaneArray& uniforms,
           Lanes* counts) {
  const Index profiles = work.profiles;
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    std::array<P, kMostProfiles> cumulative;
    for (Index j = 0; j < work.factors; ++j) {
      Lanes* const indicator = &work.share[j * profiles];
      P all = 0;
      for (Index k = 0; k < profiles; ++k) {
        P weight = slice(prior[k]);
        if (collapsed) {
          slice.add(counts[k], -slice(indicator[k]));
          weight += slice(counts[k]);
        }
        all += weight * slice(work.probability[j * profiles + k]);
        cumulative[k] = all;
      }
      const P mark = slice(uniforms[j]) * all;
      P taken = 0;
      for (Index k = 0; k < profiles; ++k) {
        const P passed = select(cumulative[k] - mark, 0, 1);
        slice.set(indicator[k], passed - taken);
        slice.add(counts[k], passed - taken);
        taken = passed;
      }
    }
  });
}

// The log of base (base + 1) ... (base + count - 1), and its derivative by the base.
template <class P>
COGTRAJ_INLINE void add_log_rising(const P& base, const P& count, Index most, P& value, P& slope) {
  for (Index first = 0; first < most; first += kStepsPerLog) {
    P product = 1;
    P derivative = 0;
    for (Index m = first; m < std::min(most, first + kStepsPerLog); ++m) {
      const P active = select(static_cast<double>(m) + 0.5 - count, 1, 0);
      const P step = active * (base + static_cast<double>(m)) + (1 - active);
      derivative = derivative * step + product * active;
      product *= step;
    }
    value += log(product);
    slope += derivative / product;
  }
}

Index largest(const Lanes& counts) {
  return static_cast<Index>(*std::max_element(counts.person.begin(), counts.person.end()));
}

}  // namespace

void draw_indicators(Workspace& work, const Lanes* weights, int sweeps, RandomStream& random,
                     Lanes* counts) {
  std::fill_n(counts, work.profiles, Lanes{});
  LaneArray uniforms(work.factors);
  for (int pass = 0; pass <= sweeps; ++pass) {
    for (Lanes& lanes : uniforms) {
      for (double& value : lanes.person) value = random.uniform();
    }
    sweep(work, pass == 0 ? weights : work.concentration.data(), pass > 0, uniforms, counts);
  }
}

void draw_weights(const Workspace& work, const Lanes* counts, RandomStream& random,
                  Lanes* weights) {
  for (Index k = 0; k < work.profiles; ++k) {
    for (Index lane = 0; lane < kLanes; ++lane) {
      weights[k].person[lane] =
          random.log_gamma(work.concentration[k].person[lane] + counts[k].person[lane]);
    }
  }
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    P highest = slice(weights[0]);
    for (Index k = 1; k < work.profiles; ++k) highest = max(highest, slice(weights[k]));
    P all = 0;
    for (Index k = 0; k < work.profiles; ++k) {
      slice.set(weights[k], exp(slice(weights[k]) - highest));
      all += slice(weights[k]);
    }
    for (Index k = 0; k < work.profiles; ++k) slice.set(weights[k], slice(weights[k]) / all);
  });
}

void mix_factors(Workspace& work, const Lanes* weights) {
  const Index profiles = work.profiles;
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    P log_likelihood = 0;
    for (Index j = 0; j < work.factors; ++j) {
      const Lanes* const factor = &work.probability[j * profiles];
      P mixture = 0;
      for (Index k = 0; k < profiles; ++k) mixture += slice(weights[k]) * slice(factor[k]);
      const P inverse = 1 / mixture;
      for (Index k = 0; k < profiles; ++k) {
        slice.set(work.share[j * profiles + k], slice(weights[k]) * slice(factor[k]) * inverse);
      }
      log_likelihood += log(mixture);
    }
    slice.add(work.log_likelihood, log_likelihood);
  });
}

void weigh_counts(Workspace& work, const Lanes* counts) {
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const P all = slice(work.total_concentration);
    P denominator = 0;
    P common = 0;
    add_log_rising<P>(all, static_cast<double>(work.factors), work.factors, denominator, common);
    P value = -denominator;
    for (Index k = 0; k < work.profiles; ++k) {
      const P concentration = slice(work.concentration[k]);
      P slope = -common;
      add_log_rising<P>(concentration, slice(counts[k]), largest(counts[k]), value, slope);
      slice.add(work.concentration_score[k], concentration * slope);
    }
    slice.add(work.log_likelihood, value);
  });
}

}  // namespace cogtraj::membership
