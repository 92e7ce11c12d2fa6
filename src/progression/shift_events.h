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

  // Once `grid` holds the posterior, this adds the gradient to `scores`, and divides the likelihood
  // by the probability of no event before entry. It returns false if that was not resolved.
  COGTRAJ_INLINE bool conclude(const NormalQuadrature<P>& grid, const Panel::Window<P>& window,
                               Index stage_column, P* scores) {
    const survival::History<P> own = history();
    P on_stage = 0.0;
    const auto average = [&](const NormalQuadrature<P>& over, const auto& differentiate)
                             COGTRAJ_KERNEL {
                               for (Index node = 0; node < over.count(); ++node) {
                                 if (sum(over.weight(node)) < 1e-12) continue;
                                 const P x = over.node(node);
                                 own.set_lead(lead(x));
                                 differentiate(over.weight(node));
                                 const P on_lead = own.leave_lead(lead(x));
                                 on_stage += on_lead;
                                 scores[parameters_.model.shift] += on_lead * x;
                               }
                             };
    average(grid, [&](const P& weight) COGTRAJ_KERNEL {
      own.log_likelihood();
      own.differentiate(weight);
    });
    if (own.block.delayed) {
      entry_grid_.integrate([&](const P& x) COGTRAJ_KERNEL {
        own.set_lead(lead(x));
        return min(-2.0 * own.log_event_free(survival::Episodes::kEntry), P(1e100));
      });
      log_constant -= entry_grid_.log_integral() - 0.5 * std::log(kTwoPi);
      average(entry_grid_,
              [&](const P& weight) COGTRAJ_KERNEL { own.differentiate_entry(weight); });
    }
    for (Index k = 0; k < parameters_.model.stage_terms; ++k) {
      scores[parameters_.model.stage + k] += on_stage * window(0, stage_column + k);
    }
    const Slots<P> gradient = Slice<P>{0}.of(memory_);
    for (Index j = 0; j < episodes_->form.size(); ++j) gradient.set(j, 0.0);
    own.add_gradient(gradient);
    for (const auto& link : point_->links) {
      scores[link.coordinate] += link.weight * gradient[link.parameter];
    }
    return !own.block.delayed || entry_grid_.resolved();
  }

  // What the misfit leaves out of the log-likelihood.
  P log_constant = 0.0;

 private:
  COGTRAJ_INLINE P lead(const P& x) const {
    return stage_ + parameters_[parameters_.model.shift] * x;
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
