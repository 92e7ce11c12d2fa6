#include "membership/survival_factor.h"

#include <array>

namespace cogtraj::membership {

namespace {

template <class P>
COGTRAJ_INLINE survival::Time<P> times_of(Slice<P> slice, const survival::Time<Lanes>& times) {
  return {slice(times.log), slice(times.at_risk)};
}

}  // namespace

void SurvivalFactor::set(const Matrix& parameters) {
  hazards_.clear();
  for (Index k = 0; k < model_.profiles; ++k)
    hazards_.push_back(model_.hazard_of(parameters.col(k)));
}

void SurvivalFactor::fill(const Block& block, Workspace& work) {
  Lanes* const factor = &work.probability[block.visits * model_.profiles];
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const auto exit = times_of(slice, block.exit);
    P highest = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      const P cumulative = hazards_[k].cumulative(exit);
      const P log_factor = slice(block.died) * hazards_[k].log_hazard(exit) - cumulative;
      slice.set(at_exit_[k], cumulative);
      slice.set(factor[k], log_factor);
      highest = k == 0 ? log_factor : max(highest, log_factor);
    }
    for (Index k = 0; k < model_.profiles; ++k) {
      slice.set(factor[k], exp(slice(factor[k]) - highest));
    }
    slice.add(work.log_likelihood, highest);
  });
}

void SurvivalFactor::add_gradient(const Block& block, Workspace& work) const {
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    for (Index k = 0; k < model_.profiles; ++k) {
      Lanes* const gradient = &work.gradient[k * model_.rows + model_.hazard];
      const auto share = slice(work.share[block.visits * model_.profiles + k]);
      hazards_[k].score(
          times_of(slice, block.exit), share * slice(block.died), share * slice(at_exit_[k]),
          [&](Index j, const auto& score) COGTRAJ_KERNEL { slice.add(gradient[j], score); });
    }
  });
}

void SurvivalFactor::condition_on_entry(const Block& block, Workspace& work) const {
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const auto entry = times_of(slice, block.entry);
    std::array<P, kMostProfiles> cumulative;
    P least = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      cumulative[k] = hazards_[k].cumulative(entry);
      least = k == 0 ? cumulative[k] : min(least, cumulative[k]);
    }
    std::array<P, kMostProfiles> surviving;
    P alive = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      surviving[k] = slice(work.concentration[k]) * exp(least - cumulative[k]);
      alive += surviving[k];
    }
    const P per_alive = 1 / alive;
    const P per_person = 1 / slice(work.total_concentration);
    slice.add(work.log_likelihood, least - log(alive * per_person));
    for (Index k = 0; k < model_.profiles; ++k) {
      Lanes* const gradient = &work.gradient[k * model_.rows + model_.hazard];
      const P share = surviving[k] * per_alive;
      slice.add(work.concentration_score[k], slice(work.concentration[k]) * per_person - share);
      hazards_[k].score(entry, P(0), -share * cumulative[k],
                        [&](Index j, const P& score)
                            COGTRAJ_KERNEL { slice.add(gradient[j], score); });
    }
  });
}

}  // namespace cogtraj::membership
