#pragma once

#include <cmath>
#include <utility>

#include "core/lanes.h"
#include "survival/class_events.h"

// Latent classes, as a layer over any model that gives a pack of people's density in each class.

namespace cogtraj::likelihood {

// A multinomial logit of class membership, whose first predictor is the intercept.
struct ClassPrior {
  explicit ClassPrior(Matrix coefficients) : logits(std::move(coefficients)) {
    logits.row(0).array() -= logits.row(0).maxCoeff();
    logits.row(0).array() -= std::log(logits.row(0).array().exp().sum());
    shares = logits.row(0).array().exp();
  }

  // A column for each class.
  Matrix logits;
  // The probabilities when no covariate moves them. `logits` then holds their logs.
  Vector shares;
};

// The slots that the mixer needs for each class.
constexpr Index kPosterior = 0;
constexpr Index kPrior = 1;
constexpr Index kInflation = 2;
constexpr Index kMixerSlots = 3;

// Mixes one pack of people's densities. The classes' slots in `memory` are `stride` apart.
//
// Given the memory of their ClassEvents, the densities include the events and the prior is that of
// people who had none before entry.
template <class P>
class ClassMixer {
 public:
  COGTRAJ_INLINE ClassMixer(const ClassPrior& prior, ConstSlots<P> predictors, Slots<P> memory,
                            Index stride, Slots<P> events)
      : prior_(prior),
        predictors_(predictors),
        memory_(memory),
        events_(events),
        stride_(stride),
        classes_(prior.logits.cols()),
        terms_(prior.logits.rows()) {}

  // The density is exp(exponent) / sqrt(inflation), which saves a log for each class.
  COGTRAJ_INLINE void set_density(Index k, const P& exponent, const P& inflation) const {
    P logit = prior_.logits(0, k);
    for (Index j = 1; j < terms_; ++j) logit += predictors_[j] * prior_.logits(j, k);
    of_class(k).set(kPrior, has_events() ? logit + events(k)[Events::kEntry] : logit);
    if (has_events()) logit += events(k)[Events::kLikelihood];
    of_class(k).set(kPosterior, logit + exponent);
    of_class(k).set(kInflation, inflation);
  }

  // Finds the probabilities, and returns the log-likelihood. Unless `Inflated`, inflations are one.
  template <bool Inflated>
  COGTRAJ_INLINE P mix() const {
    const P joint = normalise<Inflated>(kPosterior);
    return prior_varies() ? joint - normalise<false>(kPrior) : joint;
  }

  // A class's own scores count in this proportion.
  COGTRAJ_INLINE P posterior(Index k) const { return of_class(k)[kPosterior]; }

  // Adds the gradient in class k's membership coefficients, and tells the events their shares.
  COGTRAJ_INLINE void add_scores(Index k, const P& weight, Slots<P> sums) const {
    const P prior = prior_varies() ? of_class(k)[kPrior] : prior_.shares[k];
    const P residual = weight * (posterior(k) - prior);
    for (Index j = 0; j < terms_; ++j) sums.add(j, residual * predictors_[j]);
    if (!has_events()) return;
    events(k).set(Events::kShare, weight * posterior(k));
    events(k).set(Events::kEntryShare, weight * prior);
  }

 private:
  using Events = survival::ClassEvents;

  COGTRAJ_INLINE bool has_events() const { return events_.first != nullptr; }
  COGTRAJ_INLINE bool prior_varies() const { return terms_ > 1 || has_events(); }
  COGTRAJ_INLINE Slots<P> events(Index k) const { return events_.from(k * Events::kPerClass); }
  COGTRAJ_INLINE Slots<P> of_class(Index k) const { return memory_.from(k * stride_); }

  // Turns each class's log weight at `slot` into a probability, and returns the log of the total.
  template <bool Inflated>
  COGTRAJ_INLINE P normalise(Index slot) const {
    P highest = of_class(0)[slot];
    for (Index k = 1; k < classes_; ++k) highest = max(highest, of_class(k)[slot]);
    P total = 0;
    for (Index k = 0; k < classes_; ++k) {
      // The bound keeps later products clear of subnormal numbers, which are slow.
      P share = exp(max(of_class(k)[slot] - highest, P(-300.0)));
      if constexpr (Inflated) share *= inverse_root(of_class(k)[kInflation]);
      of_class(k).set(slot, share);
      total += share;
    }
    const P inverse = 1.0 / total;
    for (Index k = 0; k < classes_; ++k) of_class(k).set(slot, of_class(k)[slot] * inverse);
    return highest + log(total);
  }

  const ClassPrior& prior_;
  const ConstSlots<P> predictors_;
  const Slots<P> memory_;
  const Slots<P> events_;
  const Index stride_;
  const Index classes_;
  const Index terms_;
};

}  // namespace cogtraj::likelihood
