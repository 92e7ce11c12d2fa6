#include "membership/exact_sum.h"

#include <array>
#include <cmath>

#include "membership/exact_sum_kernels.h"

namespace cogtraj::membership {

ExactSum::ExactSum(Index profiles, Index most_factors, Wanted wanted)
    : lattice_(profiles, most_factors),
      gradient_(wanted == Wanted::kGradient),
      layer_starts_(1, 0),
      adjoints_(lattice_.ways(most_factors) + 1),
      rising_((most_factors + 1) * (profiles + 1)),
      rising_score_(rising_.size()) {
  for (Index factors = 0; factors < most_factors; ++factors) {
    layer_starts_.push_back(layer_starts_.back() + lattice_.ways(factors) + 1);
  }
  coefficients_.resize(layer(most_factors) + lattice_.ways(most_factors) + 1);
}

// Two rescalings keep every number in range. Each step of a rising factorial is divided by the
// concentration plus n / e, about its geometric mean, and the profile's probabilities make up for
// that. Each factor is then made to sum to one, and so the coefficients do too.
void ExactSum::prepare(Workspace& work) {
  const Index profiles = work.profiles;
  const Index factors = work.factors;
  const double typical_count = static_cast<double>(factors) * std::exp(-1.0);
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const P all = slice(work.total_concentration);
    const P per_all = 1 / (all + typical_count);
    std::array<P, kMostProfiles + 1> tilt;
    for (Index k = 0; k <= profiles; ++k) {
      const P concentration = k < profiles ? slice(work.concentration[k]) : all;
      const P per_step = 1 / (concentration + typical_count);
      tilt[k] = (concentration + typical_count) * per_all;
      P rising = 1;
      P score = 0;
      slice.set(rising_[k], rising);
      for (Index count = 1; count <= factors; ++count) {
        const P step = concentration + static_cast<double>(count - 1);
        rising *= step * per_step;
        slice.set(rising_[count * (profiles + 1) + k], rising);
        if (!gradient_) continue;
        score += concentration / step;
        slice.set(rising_score_[count * (profiles + 1) + k], score);
      }
    }
    P log_scale = 0;
    for (Index j = 0; j < factors; ++j) {
      Lanes* const factor = &work.probability[j * profiles];
      P scale = 0;
      for (Index k = 0; k < profiles; ++k) scale += tilt[k] * slice(factor[k]);
      const P inverse = 1 / scale;
      for (Index k = 0; k < profiles; ++k) {
        slice.set(factor[k], tilt[k] * slice(factor[k]) * inverse);
      }
      log_scale += log(scale);
    }
    slice.add(work.log_likelihood, log_scale);
  });
}

template <int K>
void ExactSum::integrate_for(Workspace& work) {
  if constexpr (K < kMostProfiles) {
    if (work.profiles > K) return integrate_for<K + 1>(work);
  }
  const Index factors = work.factors;
  const Lanes* const table = work.probability.data();
  const Lanes* const rising = rising_.data();
  const Lanes* const rising_score = rising_score_.data();
  Lanes* const coefficients = coefficients_.data();
  Lanes* const adjoints = adjoints_.data();
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    slice.set(coefficients[1], 1);
    for (Index j = 0; j < factors; ++j) {
      multiply_factor<K>(slice, lattice_, j, table + j * K, coefficients + layer(j),
                         coefficients + layer(j + 1));
    }

    // The last coefficients give way to the terms of the sum, which draw_counts() reads.
    Lanes* const terms = coefficients + layer(factors);
    P expectation = 0;
    std::array<P, K> score = load_profiles<K>(slice, rising_score);
    for (Index node = lattice_.ways(factors); node > 0; --node) {
      const std::array<Index, K> at = count_entries<K>(lattice_.counts(), node, factors);
      P moment = slice(rising[at[0]]);
      COGTRAJ_UNROLLED
      for (int k = 1; k < K; ++k) moment *= slice(rising[at[k]]);
      const P term = moment * slice(terms[node]);
      expectation += term;
      if (!gradient_) continue;
      slice.set(terms[node], term);
      slice.set(adjoints[node], moment);
      COGTRAJ_UNROLLED
      for (int k = 0; k < K; ++k) score[k] += term * slice(rising_score[at[k]]);
    }
    const Index of_all = factors * (K + 1) + K;
    slice.add(work.log_likelihood, log(expectation / slice(rising[of_all])));
    if (!gradient_) return;

    const P inverse = 1 / expectation;
    slice.set(inverse_total_, inverse);
    const P common = slice(rising_score[of_all]) / slice(work.total_concentration);
    COGTRAJ_UNROLLED
    for (int k = 0; k < K; ++k) {
      slice.add(work.concentration_score[k],
                score[k] * inverse - slice(work.concentration[k]) * common);
    }
    for (Index j = factors - 1; j >= 0; --j) {
      reverse_factor<K>(slice, lattice_, j, table + j * K, coefficients + layer(j), adjoints,
                        inverse, &work.share[j * K]);
    }
  });
}

void ExactSum::integrate(Workspace& work) {
  prepare(work);
  integrate_for<1>(work);
}

void ExactSum::draw_counts(const Workspace& work, RandomStream& random, LaneArray& counts) const {
  const Lanes* const terms = &coefficients_[layer(work.factors)];
  const Index free = work.profiles - 1;
  for (Index lane = 0; lane < kLanes; ++lane) {
    double remaining = random.uniform() / inverse_total_.person[lane];
    Index node = 1;
    for (; node < lattice_.ways(work.factors); ++node) {
      remaining -= terms[node].person[lane];
      if (remaining < 0) break;
    }
    auto left = static_cast<double>(work.factors);
    for (Index k = 0; k < free; ++k) {
      counts[k].person[lane] = lattice_.counts()[node * free + k];
      left -= counts[k].person[lane];
    }
    counts[free].person[lane] = left;
  }
}

}  // namespace cogtraj::membership
