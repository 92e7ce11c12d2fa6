#pragma once

#include "progression/person_integral.h"
#include "progression/scores.h"

namespace cogtraj::progression {

// A pack of people's log-likelihood and its gradient.
template <class P>
class PersonLikelihood {
 public:
  // Tests raise `least_nodes`, for a value so accurate that its differences can check the gradient.
  COGTRAJ_INLINE PersonLikelihood(const Subtypes& subtypes, const Panel& panel,
                                  const std::vector<family::Limits>& limits, Index most_visits,
                                  const TaskRunner& runner, Index least_nodes)
      : integral(subtypes, panel, limits, most_visits, runner),
        scores(subtypes.models[0].size),
        model_(subtypes.models[0]),
        columns_(panel.columns()),
        least_nodes_(least_nodes),
        sums_(subtypes.count() * model_.size),
        references_(subtypes.count()) {
    given_pace_.reserve(subtypes.count());
    for (const Model& model : subtypes.models)
      given_pace_.emplace_back(model, columns_, most_visits);
    for (ShiftPosterior<P>& posterior : integral.posteriors)
      posterior.latent.tolerance = tolerance();
  }

  // Fills `scores`, and returns the log-likelihood.
  COGTRAJ_INLINE P run(const Panel::Window<P>& window) {
    std::fill(sums_.begin(), sums_.end(), P(0.0));
    std::fill(references_.begin(), references_.end(), P(-1e300));
    P value = integral.run(window, {least_nodes_, least_nodes_ / 8}, *this);
    std::fill(scores.begin(), scores.end(), P(0.0));
    for (Index k = 0; k < static_cast<Index>(references_.size()); ++k) {
      const P share = integral.share(k, references_[k]);
      for (Index j = 0; j < model_.size; ++j) scores[j] += share * sums_[k * model_.size + j];
      if (k > 0) scores[model_.membership + k - 1] += integral.membership_score(k);
    }
    // The subtypes share their hazards.
    ShiftEvents<P>& events = integral.posteriors[0].events;
    if (!events.present()) return value;
    out_of_line<P>([&]() COGTRAJ_KERNEL {
      value -= events.condition_on_entry(window, columns_.stage, scores.data(), integral.resolved);
    });
    return value;
  }

  // As a collector.
  COGTRAJ_INLINE void add(Index k, ShiftPosterior<P>& posterior, const P& log_weight) {
    // The gradient's error is of the first order.
    posterior.latent.tolerance = tolerance() / 30;
    const AlignedArray<P>& own = given_pace_[k].compute(posterior);
    posterior.latent.tolerance = tolerance();
    const P reference = max(references_[k], log_weight);
    const auto relative = [&](const P& x) COGTRAJ_KERNEL {
      return select(x - reference + 50.0, P(0.0), exp(max(x - reference, P(-50.0))));
    };
    const P kept = relative(references_[k]), weight = relative(log_weight);
    references_[k] = reference;
    P* const sums = &sums_[k * model_.size];
    // Where the weight is nil, the gradient may be too large to hold.
    for (Index j = 0; j < model_.size; ++j)
      sums[j] = kept * sums[j] + select(0.0 - weight, weight * own[j], P(0.0));
  }

  PersonIntegral<P> integral;
  AlignedArray<P> scores;

 private:
  double tolerance() const { return least_nodes_ > 0 ? 1e-8 : 3e-3; }

  const Model& model_;
  const Columns& columns_;
  const Index least_nodes_;
  AlignedArray<PersonScores<P>> given_pace_;
  // For each subtype, the sum of the paces' gradients, with weights over exp(reference).
  AlignedArray<P> sums_, references_;
};

}  // namespace cogtraj::progression
