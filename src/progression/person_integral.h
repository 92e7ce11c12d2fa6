#pragma once

#include "progression/pace_quadrature.h"
#include "progression/posterior.h"
#include "progression/subtypes.h"

namespace cogtraj::progression {

// The least numbers of nodes for the shift and for any random pace.
struct LeastNodes {
  Index shift = 0, pace = 0;
};

// The sum over a pack of people's subtypes, of the integral over their pace, of that over their
// shift.
//
// Whatever is wanted of the nodes is collected as they come, by `add(k, posterior, log_weight)` for
// each pace of subtype k. Its weight is relative to that subtype's others.
template <class P>
class PersonIntegral {
 public:
  COGTRAJ_INLINE PersonIntegral(const Subtypes& all, const Panel& panel,
                                const std::vector<family::Limits>& limits, Index most_visits,
                                const TaskRunner& runner)
      : subtypes_(all),
        mixing_(all.count() * likelihood::kMixerSlots + 2),
        log_totals_(all.count()),
        steps_(all.count()) {
    posteriors.reserve(all.count());
    for (const Parameters& one : all.parameters)
      posteriors.emplace_back(one, panel, limits, most_visits, runner);
    mixing_.back().person.fill(1);
  }

  // Returns the log-likelihood, which is not yet conditional on entry.
  template <class Collector>
  COGTRAJ_INLINE P run(const Panel::Window<P>& window, const LeastNodes& least,
                       Collector& collector) {
    resolved = true;
    P log_likelihood = 0.0;
    for (Index k = 0; k < subtypes_.count(); ++k) {
      posteriors[k].load(window);
      log_likelihood = integrate_paces(k, least, collector) + posteriors[k].log_constant();
      mixer().set_density(k, log_likelihood, 1.0);
    }
    return subtypes_.count() > 1 ? mixer().template mix<false>() : log_likelihood;
  }

  // A subtype's posterior probability, and that of one of its paces.
  COGTRAJ_INLINE P share(Index k) { return subtypes_.count() > 1 ? mixer().posterior(k) : P(1.0); }
  COGTRAJ_INLINE P share(Index k, const P& log_weight) {
    return share(k) * exp(max(log_weight - log_totals_[k], P(-200.0)));
  }
  // Between that subtype's standardised paces.
  COGTRAJ_INLINE P step(Index k) const { return steps_[k]; }

  // The derivative of the log-likelihood in the log odds of a subtype.
  COGTRAJ_INLINE P membership_score(Index k) {
    const Slots<P> score = slots().from(subtypes_.count() * likelihood::kMixerSlots);
    score.set(0, 0.0);
    mixer().add_scores(k, 1.0, score);
    return score[0];
  }

  AlignedArray<ShiftPosterior<P>> posteriors;
  // Whether every integral of the last people reached its accuracy, and the nodes used on
  // everybody.
  bool resolved = true;
  Index nodes = 0;

 private:
  COGTRAJ_INLINE Slots<P> slots() { return Slice<P>{0}.of(mixing_); }
  COGTRAJ_INLINE likelihood::ClassMixer<P> mixer() {
    return {subtypes_.prior, {mixing_.back().person.data()}, slots(), likelihood::kMixerSlots, {}};
  }

  template <class Collector>
  COGTRAJ_INLINE P integrate_paces(Index k, const LeastNodes& least, Collector& collector) {
    highest_ = PaceQuadrature<P>::kUnused;
    const auto log_height = [&](const P& y, const P& unused) COGTRAJ_KERNEL {
      return at_pace(k, y, unused, least.shift, collector);
    };
    if (!posteriors[k].model.random_pace) return log_totals_[k] = log_height(0.0, 1.0);
    paces_.integrate(log_height, least.pace);
    resolved = resolved && paces_.resolved;
    steps_[k] = paces_.step;
    log_totals_[k] = paces_.log_total;
    return paces_.log_total + log(paces_.step) - 0.5 * kLogTwoPi;
  }

  // Returns the log weight.
  template <class Collector>
  COGTRAJ_INLINE P at_pace(Index k, const P& y, const P& unused, Index least_nodes,
                           Collector& collector) {
    P log_weight;
    out_of_line<P>([&]() COGTRAJ_KERNEL {
      ShiftPosterior<P>& posterior = posteriors[k];
      const bool random = posterior.model.random_pace;
      const P prior = -0.5 * y * y;
      if (random) posterior.set_pace(select(unused, P(0.0), y));
      posterior.grid.rival = select(unused, P(1e30), highest_ - prior);
      posterior.integrate(least_nodes);
      nodes += P::width * posterior.grid.count();
      log_weight =
          select(unused, P(PaceQuadrature<P>::kUnused), posterior.grid.log_integral() + prior);
      highest_ = select(unused, highest_, max(highest_, posterior.grid.top() + prior));
      if (random && !any_negative(paces_.top - PaceQuadrature<P>::kDepth - log_weight)) return;
      resolved = resolved && posterior.grid.resolved();
      collector.add(k, posterior, log_weight);
    });
    return log_weight;
  }

  const Subtypes& subtypes_;
  PaceQuadrature<P> paces_;
  // The mixer's slots, one for a score, and one of ones.
  LaneArray mixing_;
  AlignedArray<P> log_totals_, steps_;
  // The highest log of the integrand, at the paces so far.
  P highest_ = 0.0;
};

}  // namespace cogtraj::progression
