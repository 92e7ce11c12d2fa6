#pragma once

#include <algorithm>
#include <cmath>

#include "core/aligned_array.h"
#include "mixture/panel.h"

namespace cogtraj::mixture {

// The work of a latent pass on one pack of people. `Density` is FewEffects or ManyEffects.
template <class P, class Density>
class LatentKernel {
 public:
  COGTRAJ_INLINE LatentKernel(const LatentPass& pass, Matrix& result, Index most_visits)
      : pass_(pass),
        shape_(pass.shape),
        layout_(pass.model.layout),
        result_(result),
        first_class_(pass.class_column(0)),
        per_class_(pass.class_column(1, most_visits) - first_class_),
        density_(pass, most_visits),
        scores_(shape_.outcomes * most_visits),
        on_limits_(shape_.classes * shape_.outcomes * most_visits),
        shared_(shape_.outcomes * most_visits),
        mixing_(shape_.classes * likelihood::kMixerSlots + shape_.predictors),
        gradients_(shape_.classes * layout_.class_size() + layout_.constant(shape_.outcomes)) {
    if (!pass.hazards) return;
    events_.resize(survival::ClassEvents::memory_size(*pass.episodes, shape_.classes));
    on_hazards_.resize(pass.hazards->hazards.parameters.size());
  }

  // For the people from `person` on, whose results start at `row`.
  COGTRAJ_INLINE void run(Index person, Index row) {
    const LatentCohort& cohort = pass_.cohort;
    block_ = &cohort.blocks[person / kLanes];
    slice_ = {person % kLanes};
    const ConstSlots<P> slots = slice_.of(block_->slots);
    pack_ = {slots.from(cohort.first_visit), block_->visits, cohort.first_score, cohort.per_visit,
             block_->intervals.data()};
    out_ = {&result_(row, 0), result_.rows()};
    for (Index j = 0; j < static_cast<Index>(gradients_.size()); ++j) gradient(0).set(j, 0.0);
    const likelihood::ClassMixer<P> mixer(pass_.prior, slots.from(1), slice_.of(mixing_),
                                          likelihood::kMixerSlots,
                                          events_.empty() ? Slots<P>{} : slice_.of(events_));
    const std::optional<survival::HazardPoint>& hazards = pass_.hazards;
    if (hazards && slice_.first == 0) {
      survival::ClassEvents{*pass_.episodes, hazards->hazards}.open(person / kLanes,
                                                                    events_.data());
    }
    P jacobian = 0.0;
    for (Index m = 0; m < shape_.outcomes; ++m) jacobian += load_outcome(m);
    for (Index k = 0; k < shape_.classes; ++k) mixer.set_density(k, find_density(k), 1.0);
    const P weight = slots[0];
    out_.add(pass_.value_column(), weight * (jacobian + mixer.template mix<false>()));
    const Slots<P> logits = slice_.of(mixing_).from(shape_.classes * likelihood::kMixerSlots);
    for (Index k = 0; k < shape_.classes; ++k) {
      of_class(k).add(0, mixer.posterior(k));
      add_class(k, weight * mixer.posterior(k));
      for (Index j = 0; j < shape_.predictors; ++j) logits.set(j, 0.0);
      mixer.add_scores(k, weight, logits);
      for (Index j = 0; k > 0 && j < shape_.predictors; ++j)
        out_.add(shape_.at[k].logits + j, logits[j]);
    }
    for (Index m = 0; m < shape_.outcomes; ++m) add_shared(m, weight, mixer);
    add_slopes(pass_.model.shared, gradient(shape_.classes), 1.0);
    if (hazards && slice_.first + P::width == kLanes) {
      survival::ClassEvents{*pass_.episodes, hazards->hazards}.close(
          person / kLanes, events_.data(), on_hazards_.data(), pass_.episodes->form.size());
      hazards->move_scores(on_hazards_, result_, row - slice_.first);
    }
  }

 private:
  using Score = typename Density::Score;

  // What the classes share of one score, and one class's derivatives in its limits.
  struct Shared {
    P mean, lower, upper;
  };
  struct OnLimits {
    P lower, upper;
  };

  COGTRAJ_INLINE Score* scores(Index m) { return &scores_[m * pack_.visits]; }
  COGTRAJ_INLINE OnLimits* on_limits(Index k, Index m) {
    return &on_limits_[(k * shape_.outcomes + m) * pack_.visits];
  }
  COGTRAJ_INLINE Shared* shared(Index m) { return &shared_[m * pack_.visits]; }
  // That in the shared expansion follows the classes'.
  COGTRAJ_INLINE Slots<P> gradient(Index k) {
    return slice_.of(gradients_).from(k * layout_.class_size());
  }
  COGTRAJ_INLINE ResultColumns<P> of_class(Index k) const {
    return out_.from(first_class_ + k * per_class_);
  }
  COGTRAJ_INLINE const int* codes(Index m, Index v) const {
    return &block_->codes[m * pack_.visits + v][slice_.first];
  }

  // Returns the log Jacobian.
  COGTRAJ_INLINE P load_outcome(Index m) {
    const double* const values = &pass_.model.shared.values[layout_.constant(m)];
    const family::Limits& limits = pass_.limits[m];
    const bool gaussian = !pass_.cohort.scores[m];
    P jacobian = 0.0;
    for (Index v = 0; v < pack_.visits; ++v) {
      const ConstSlots<P> score = pack_.score(m, v),
                          columns = pack_.columns(v).from(layout_.random + layout_.own);
      P mean = values[0];
      for (Index j = 0; j < layout_.shared; ++j) mean += columns[j] * values[1 + j];
      const P present = score[LatentCohort::kPresent];
      const P lower = gaussian ? score[LatentCohort::kValue]
                               : present * gather<P>(limits.lower.data(), codes(m, v));
      const P upper = gaussian ? P(1.0) : gather<P>(limits.upper.data(), codes(m, v));
      jacobian += (present - score[LatentCohort::kInterval]) * upper;
      shared(m)[v] = {mean, lower - mean, upper - mean};
    }
    return gaussian ? -pass_.log_units[m] * jacobian : jacobian;
  }

  COGTRAJ_INLINE P find_density(Index k) {
    const double* const values = pass_.model.classes[k].values.data();
    for (Index m = 0; m < shape_.outcomes; ++m) {
      const double* const variances = values + layout_.variance(m);
      for (Index v = 0; v < pack_.visits; ++v) {
        const ConstSlots<P> columns = pack_.columns(v).from(layout_.random);
        P mean = 0.0;
        for (Index j = 0; j < layout_.own; ++j) mean += columns[j] * values[layout_.mean(m) + j];
        Score& at = scores(m)[v];
        at.present = pack_.score(m, v)[LatentCohort::kPresent];
        at.interval = pack_.score(m, v)[LatentCohort::kInterval];
        at.lower = shared(m)[v].lower - mean;
        at.upper = select(0.5 - at.interval, shared(m)[v].upper - mean, at.lower + 1.0);
        at.variance = layout_.levels > 1 ? gather<P>(variances, &block_->levels[v][slice_.first])
                                         : P(*variances);
        if (pass_.wanted != Wanted::kPaths) continue;
        of_class(k).add(1 + 2 * (v * shape_.outcomes + m), shared(m)[v].mean + mean);
      }
    }
    P total = 0.0;
    for (Index m = 0; m < shape_.outcomes; m += layout_.panel) {
      total += density_.run({pack_, m, m + layout_.panel, scores(0), values, gradient(k)},
                            of_class(k).from(1));
    }
    for (Index m = 0; m < shape_.outcomes; ++m) differentiate(k, m);
    return total;
  }

  COGTRAJ_INLINE void differentiate(Index k, Index m) {
    const Slots<P> to = gradient(k);
    const Score* const at = scores(m);
    OnLimits* const kept = on_limits(k, m);
    const Index visits = pack_.visits;
    P on_variance = 0.0;
    for (Index v = 0; v < visits; ++v) {
      kept[v] = {at[v].on_lower, at[v].on_upper};
      on_variance += at[v].on_variance;
    }
    for (Index j = 0; j < layout_.own; ++j) {
      P total = 0.0;
      for (Index v = 0; v < visits; ++v)
        total -= (kept[v].lower + kept[v].upper) * pack_.columns(v)[layout_.random + j];
      to.set(layout_.mean(m) + j, total);
    }
    if (layout_.levels == 1) return to.set(layout_.variance(m), on_variance);
    for (Index v = 0; v < visits; ++v) {
      for (int lane = 0; lane < P::width; ++lane) {
        to.from(layout_.variance(m) + block_->levels[v][slice_.first + lane]).first[lane] +=
            at[v].on_variance[lane];
      }
    }
  }

  COGTRAJ_INLINE void add_class(Index k, const P& share) {
    const Slots<P> to = gradient(k);
    add_slopes(pass_.model.classes[k], to, share);
    for (Index j = 0; pass_.wanted == Wanted::kSums && j < layout_.class_size(); ++j)
      of_class(k).add(1 + j, to[j]);
  }

  COGTRAJ_INLINE void add_shared(Index m, const P& weight, const likelihood::ClassMixer<P>& mixer) {
    const Slots<P> to = gradient(shape_.classes).from(layout_.constant(m));
    const ResultColumns<P> link = out_.from(shape_.link_at + pass_.scaling.first_link(m));
    for (Index v = 0; v < pack_.visits; ++v) {
      OnLimits on{0.0, 0.0};
      for (Index k = 0; k < shape_.classes; ++k) {
        on.lower += mixer.posterior(k) * on_limits(k, m)[v].lower;
        on.upper += mixer.posterior(k) * on_limits(k, m)[v].upper;
      }
      const P on_mean = -weight * (on.lower + on.upper);
      const ConstSlots<P> columns = pack_.columns(v).from(layout_.random + layout_.own);
      to.add(0, on_mean);
      for (Index j = 0; j < layout_.shared; ++j) to.add(1 + j, on_mean * columns[j]);
      const P points =
          pack_.score(m, v)[LatentCohort::kPresent] - pack_.score(m, v)[LatentCohort::kInterval];
      pass_.limits[m].chain(codes(m, v), weight * on.lower, weight * (on.upper + points),
                            [&](Index j, const P& score) COGTRAJ_KERNEL { link.add(j, score); });
    }
  }

  COGTRAJ_INLINE void add_slopes(const Expansion& expansion, Slots<P> from, const P& share) const {
    for (const Expansion::Slope& slope : expansion.slopes)
      out_.add(slope.coordinate, share * from[slope.value] * slope.size);
  }

  const LatentPass& pass_;
  const Shape& shape_;
  const ExpansionLayout& layout_;
  Matrix& result_;
  const Index first_class_, per_class_;
  Density density_;
  // Those of one class at a time, so that they stay in the cache.
  AlignedArray<Score> scores_;
  AlignedArray<OnLimits> on_limits_;
  AlignedArray<Shared> shared_;
  LaneArray mixing_, gradients_, events_, on_hazards_;
  const LatentCohort::Block* block_ = nullptr;
  Slice<P> slice_{};
  VisitPack<P> pack_{};
  ResultColumns<P> out_{};
};

}  // namespace cogtraj::mixture
