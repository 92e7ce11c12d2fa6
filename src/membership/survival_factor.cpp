#include "membership/survival_factor.h"

#include <array>

namespace cogtraj::membership {

SurvivalFactor::SurvivalFactor(const Panel& panel)
    : model_(panel.model),
      episodes_(panel.episodes ? &*panel.episodes : nullptr),
      memory_(episodes_ != nullptr ? Events::memory_size(*episodes_, model_.profiles) : 0) {}

void SurvivalFactor::set(const Matrix& parameters) {
  if (episodes_ != nullptr) hazards_ = model_.hazards(parameters);
}

void SurvivalFactor::open(const Block& block) {
  if (hazards_) Events{*episodes_, *hazards_}.open(block.first_person / kLanes, memory_.data());
}

void SurvivalFactor::fill(const Block& block, Workspace& work) {
  if (!hazards_) return;
  open(block);
  Lanes* const factor = &work.probability[block.visits * model_.profiles];
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    auto highest = slice(exchange(0, Events::kLikelihood));
    for (Index k = 1; k < model_.profiles; ++k) {
      highest = max(highest, slice(exchange(k, Events::kLikelihood)));
    }
    for (Index k = 0; k < model_.profiles; ++k) {
      slice.set(factor[k], exp(slice(exchange(k, Events::kLikelihood)) - highest));
    }
    slice.add(work.log_likelihood, highest);
  });
}

void SurvivalFactor::condition_on_entry(const Block& block, Workspace& work) {
  if (!hazards_ || !episodes_->blocks[block.first_person / kLanes].delayed) return;
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    P highest = slice(exchange(0, Events::kEntry));
    for (Index k = 1; k < model_.profiles; ++k)
      highest = max(highest, slice(exchange(k, Events::kEntry)));
    std::array<P, kMostProfiles> surviving;
    P alive = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      surviving[k] =
          slice(work.concentration[k]) * exp(slice(exchange(k, Events::kEntry)) - highest);
      alive += surviving[k];
    }
    const P per_alive = 1 / alive;
    const P per_person = 1 / slice(work.total_concentration);
    slice.add(work.log_likelihood, -highest - log(alive * per_person));
    for (Index k = 0; k < model_.profiles; ++k) {
      const P share = surviving[k] * per_alive;
      slice.add(work.concentration_score[k], slice(work.concentration[k]) * per_person - share);
      slice.set(exchange(k, Events::kEntryShare), share);
    }
  });
}

void SurvivalFactor::add_gradient(const Block& block, Workspace& work) {
  if (!hazards_) return;
  for (Index k = 0; k < model_.profiles; ++k) {
    exchange(k, Events::kShare) = work.share[block.visits * model_.profiles + k];
  }
  Events{*episodes_, *hazards_}.close(block.first_person / kLanes, memory_.data(),
                                      &work.gradient[model_.hazard], model_.rows);
}

}  // namespace cogtraj::membership
