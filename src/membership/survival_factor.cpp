#include "membership/survival_factor.h"

#include <array>

namespace cogtraj::membership {

SurvivalFactor::SurvivalFactor(const Model& model) : model_(model), exit_hazard_(model.profiles) {}

void SurvivalFactor::set(const Matrix& parameters) {
  shape_ = parameters.row(model_.shape());
  log_shape_ = shape_.array().log();
  log_scale_ = parameters.row(model_.log_scale());
}

void SurvivalFactor::fill(const Block& block, Workspace& work) {
  Lanes* const factor = &work.probability[block.visits * model_.profiles];
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const P log_time = slice(block.exit.log_time);
    P highest = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      const P log_hazard = shape_[k] * (log_time - log_scale_[k]);
      const P hazard = slice(block.exit.running) * exp(log_hazard);
      const P log_factor = slice(block.died) * (log_shape_[k] + log_hazard - log_time) - hazard;
      slice.set(exit_hazard_[k], hazard);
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
    using P = typename decltype(slice)::Pack;
    const P died = slice(block.died);
    for (Index k = 0; k < model_.profiles; ++k) {
      Lanes* const gradient = &work.gradient[k * model_.rows()];
      const P share = slice(work.share[block.visits * model_.profiles + k]);
      const P excess = share * (died - slice(exit_hazard_[k]));
      const P log_age = slice(block.exit.log_time) - log_scale_[k];
      slice.add(gradient[model_.shape()], share * died * (1 / shape_[k]) + excess * log_age);
      slice.add(gradient[model_.log_scale()], -shape_[k] * excess);
    }
  });
}

void SurvivalFactor::condition_on_entry(const Block& block, Workspace& work) const {
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const P log_time = slice(block.entry.log_time);
    std::array<P, kMostProfiles> hazard;
    P least = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      hazard[k] = slice(block.entry.running) * exp(shape_[k] * (log_time - log_scale_[k]));
      least = k == 0 ? hazard[k] : min(least, hazard[k]);
    }
    std::array<P, kMostProfiles> surviving;
    P alive = 0;
    P everyone = 0;
    for (Index k = 0; k < model_.profiles; ++k) {
      surviving[k] = slice(work.concentration[k]) * exp(least - hazard[k]);
      alive += surviving[k];
      everyone += slice(work.concentration[k]);
    }
    const P per_alive = 1 / alive;
    const P per_person = 1 / everyone;
    slice.add(work.log_likelihood, least - log(alive * per_person));
    for (Index k = 0; k < model_.profiles; ++k) {
      Lanes* const gradient = &work.gradient[k * model_.rows()];
      const P share = surviving[k] * per_alive;
      slice.add(work.concentration_score[k], slice(work.concentration[k]) * per_person - share);
      slice.add(gradient[model_.shape()], share * hazard[k] * (log_time - log_scale_[k]));
      slice.add(gradient[model_.log_scale()], -shape_[k] * share * hazard[k]);
    }
  });
}

}  // namespace cogtraj::membership
