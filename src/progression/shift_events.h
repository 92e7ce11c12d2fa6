#pragma once

#include <memory>

#include "core/quadrature.h"
#include "progression/panel.h"
#include "survival/history.h"

namespace cogtraj::progression {

// A pack of people's events, as one more factor in the integral over the standardised shift x.
template <class P>
class ShiftEvents {
 public:
  COGTRAJ_INLINE ShiftEvents(const Parameters& parameters, const Panel& panel, double agreement)
      : parameters_(parameters), entry_grid_(agreement) {
    const Model& model = parameters.model;
    const std::optional<survival::Episodes>& episodes = panel.episodes();
    if (!model.hazards || !episodes) return;
    episodes_ = &*episodes;
    point_ = std::make_unique<survival::HazardPoint>(*model.hazards, model.hazards_at,
                                                     parameters.values);
    memory_.resize(episodes_->form.size() + history_size(*episodes_));
  }

  COGTRAJ_INLINE bool present() const { return point_ != nullptr; }

  COGTRAJ_INLINE void load(Index first_person, const P& stage) {
    person_ = first_person;
    stage_ = stage;
    out_of_line<P>([&]() COGTRAJ_KERNEL {
      history().load();
      log_constant = history().ceiling();
    });
  }

  // Never below zero, as the quadrature needs.
  COGTRAJ_INLINE P misfit(const P& x) {
    P result;
    out_of_line<P>([&]() COGTRAJ_KERNEL {
      const survival::History<P> own = history();
      own.set_lead(lead(x));
      result = min(2.0 * (log_constant - own.log_likelihood()), P(1e100));
    });
    return result;
  }

  // Once `grid` holds the posterior, this adds the gradient to `scores`.
  COGTRAJ_INLINE void differentiate(const NormalQuadrature<P>& grid, const Panel::Window<P>& window,
                                    Index stage_column, P* scores) {
    const Model& model = parameters_.model;
    const survival::History<P> own = history();
    // Each pace has a gradient of its own.
    if (model.random_pace) own.load();
    const OnLead on =
        average(grid, lead(0.0), parameters_[model.shift], [&](const P& weight) COGTRAJ_KERNEL {
          own.log_likelihood();
          own.differentiate(weight);
        });
    scores[model.shift] += on.sd;
    if (model.random_pace) scores[model.pace_shift] += on.mean * pace;
    add_scores(on.mean, window, stage_column, scores);
  }

  // Returns the log probability of no event before entry, and takes its gradient from `scores`.
  COGTRAJ_INLINE P condition_on_entry(const Panel::Window<P>& window, Index stage_column, P* scores,
                                      bool& resolved) {
    const Model& model = parameters_.model;
    const survival::History<P> own = history();
    if (!own.block.delayed) return 0.0;
    own.load();
    const double shift = parameters_[model.shift],
                 with_pace = parameters_.of_pace(model.pace_shift);
    const double sd = std::hypot(shift, with_pace) + 1e-100;
    entry_grid_.integrate([&](const P& x) COGTRAJ_KERNEL {
      own.set_lead(stage_ + sd * x);
      return min(-2.0 * own.log_event_free(survival::Episodes::kEntry), P(1e100));
    });
    resolved = resolved && entry_grid_.resolved();
    const OnLead on = average(entry_grid_, stage_, sd, [&](const P& weight) COGTRAJ_KERNEL {
      own.differentiate_entry(weight);
    });
    scores[model.shift] += on.sd * (shift / sd);
    if (model.random_pace) scores[model.pace_shift] += on.sd * (with_pace / sd);
    add_scores(on.mean, window, stage_column, scores);
    return entry_grid_.log_integral() - 0.5 * std::log(kTwoPi);
  }

  // What the misfit leaves out of the log-likelihood.
  P log_constant = 0.0;
  // The standardised random pace.
  P pace = 0.0;

 private:
  // The derivatives in the mean and the SD of the lead.
  struct OnLead {
    P mean, sd;
  };

  template <class Differentiate>
  COGTRAJ_INLINE OnLead average(const NormalQuadrature<P>& over, const P& mean, double sd,
                                const Differentiate& differentiate) {
    const survival::History<P> own = history();
    OnLead on{0.0, 0.0};
    for (Index node = 0; node < over.count(); ++node) {
      if (sum(over.weight(node)) < 1e-12) continue;
      const P x = over.node(node);
      own.set_lead(mean + sd * x);
      differentiate(over.weight(node));
      const P on_lead = own.leave_lead(mean + sd * x);
      on.mean += on_lead;
      on.sd += on_lead * x;
    }
    return on;
  }

  COGTRAJ_INLINE void add_scores(const P& on_stage, const Panel::Window<P>& window,
                                 Index stage_column, P* scores) {
    for (Index k = 0; k < parameters_.model.stage_terms; ++k) {
      scores[parameters_.model.stage + k] += on_stage * window(0, stage_column + k);
    }
    const Slots<P> gradient = Slice<P>{0}.of(memory_);
    for (Index j = 0; j < episodes_->form.size(); ++j) gradient.set(j, 0.0);
    history().add_gradient(gradient);
    for (const auto& link : point_->links)
      scores[link.coordinate] += link.weight * gradient[link.parameter];
  }

  COGTRAJ_INLINE P lead(const P& x) const {
    const Model& model = parameters_.model;
    return stage_ + parameters_[model.shift] * x + parameters_.of_pace(model.pace_shift) * pace;
  }

  COGTRAJ_INLINE survival::History<P> history() {
    return {*episodes_, point_->hazards, 0, person_,
            Slice<P>{0}.of(memory_).from(episodes_->form.size())};
  }

  const Parameters& parameters_;
  NormalQuadrature<P> entry_grid_;
  const survival::Episodes* episodes_ = nullptr;
  std::unique_ptr<const survival::HazardPoint> point_;
  // The gradient in the hazards' parameters, and then the history's own.
  LaneArray memory_;
  Index person_ = 0;
  P stage_ = 0.0;
};

}  // namespace cogtraj::progression
