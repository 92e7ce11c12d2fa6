#pragma once

#include "survival/episodes.h"

namespace cogtraj::survival {

// The slots of working memory that a History needs.
inline Index history_size(const Episodes& episodes) {
  return (6 + 4 * episodes.most_times) * episodes.form.hazards + episodes.most_times;
}

// The likelihood of a pack of people's events in one class, and its gradient.
//
// It is a sum over what may have happened: they stayed well until their exit, or they fell ill at
// one of the nodes. All state is in `memory`, so a later History can go on where this one stopped.
template <class P>
class History {
 public:
  COGTRAJ_INLINE History(const Episodes& episodes, const Hazards& hazards, Index k, Index person,
                         Slots<P> memory)
      : form(episodes.form),
        block(episodes.blocks[person / kLanes]),
        episodes_(episodes),
        hazards_(hazards),
        class_(k),
        parameters_(hazards.parameters.data() + k * hazards.parameters.rows()),
        data_(Slice<P>{person % kLanes}.of(block.slots)),
        memory_(memory),
        cells_(memory.from(kPerHazard * form.hazards)),
        paths_(cells_.from(kPerCell * block.times * form.hazards)) {}

  // Works out the baselines, for people with no lead.
  COGTRAJ_INLINE void load() const {
    for (Index j = 0; j < form.hazards; ++j) {
      P linear = 0.0;
      for (Index c = 0; c < form.covariates; ++c) {
        linear += parameters_[form.effects_at(j) + c] * data_[form.hazards + c];
      }
      const Slots<P> own = of_hazard(j);
      own.set(kLinear, linear), own.set(kLogRatio, linear);
      own.set(kRatio, form.covariates > 0 ? exp(linear) : P(1.0));
      for (const Index slot : {kOnRatio, kOnLinear, kOnAssociation}) own.set(slot, 0.0);
      for (Index t = 0; t < block.times; ++t) load_cell(t, j);
    }
  }

  COGTRAJ_INLINE void set_lead(const P& lead) const {
    for (Index j = 0; j < form.hazards; ++j) {
      const P log_ratio = of_hazard(j)[kLinear] + parameters_[form.association_at(j)] * lead;
      of_hazard(j).set(kLogRatio, log_ratio);
      of_hazard(j).set(kRatio, exp(min(log_ratio, P(200.0))));
    }
  }

  COGTRAJ_INLINE P log_weight(Index t) const { return data_[episodes_.time_at(t)]; }
  COGTRAJ_INLINE P log_hazard(Index t, Index j) const {
    return cell(t, j)[kLogHazard] + of_hazard(j)[kLogRatio];
  }
  COGTRAJ_INLINE P cumulative(Index t, Index j) const {
    return cell(t, j)[kCumulative] * of_hazard(j)[kRatio];
  }

  COGTRAJ_INLINE P log_event_free(Index t) const {
    P total = 0.0;
    for (Index j = 0; j < form.first_hazards(); ++j) total -= cumulative(t, j);
    return total;
  }

  // From the origin, so it is not yet conditional on entry.
  COGTRAJ_INLINE P log_likelihood() const {
    P top = log_weight(kExit) + log_event_free(kExit);
    for (Index j = 0; j < form.first_hazards(); ++j) top += data_[j] * log_hazard(kExit, j);
    if (block.times == kFirstNode) return top;
    paths_.set(kExit, top);
    const P ending = died() * log_hazard(kExit, kIllToDead) - cumulative(kExit, kIllToDead);
    for (Index t = kFirstNode; t < block.times; ++t) {
      paths_.set(t, log_weight(t) + log_hazard(t, kWellToIll) + log_event_free(t) +
                        cumulative(t, kIllToDead) + ending);
      top = max(top, paths_[t]);
    }
    P total = 0.0;
    for (Index t = kExit; t < block.times; ++t) {
      // The bound keeps later products clear of subnormal numbers, which are slow.
      paths_.set(t, exp(max(paths_[t] - top, P(-200.0))));
      total += paths_[t];
    }
    paths_.set(kEntry, 1.0 / total);
    return top + log(total);
  }

  // No lead gives a higher log_likelihood().
  COGTRAJ_INLINE P ceiling() const {
    const auto peak = [&](Index t, Index j, const P& before) COGTRAJ_KERNEL {
      return cell(t, j)[kLogHazard] - log(max(cell(t, j)[kCumulative] - before, P(1e-30))) - 1.0;
    };
    P top = log_weight(kExit);
    for (Index j = 0; j < form.first_hazards(); ++j) top += data_[j] * peak(kExit, j, 0.0);
    for (Index t = kFirstNode; t < block.times; ++t) {
      top = max(top, log_weight(t) + peak(t, kWellToIll, 0.0) +
                         died() * peak(kExit, kIllToDead, cell(t, kIllToDead)[kCumulative]));
    }
    return top + std::log(static_cast<double>(block.times - kExit));
  }

  // Adds `share` of the gradient of the last log_likelihood().
  COGTRAJ_INLINE void differentiate(const P& share) const {
    const P each = block.times == kFirstNode ? share : share * paths_[kEntry];
    const P well = block.times == kFirstNode ? share : each * paths_[kExit];
    for (Index j = 0; j < form.first_hazards(); ++j) note(kExit, j, well * data_[j], well);
    if (block.times == kFirstNode) return;
    P ill = 0.0;
    for (Index t = kFirstNode; t < block.times; ++t) {
      const P path = each * paths_[t];
      note(t, kWellToIll, path, path);
      note(t, kWellToDead, 0.0, path);
      note(t, kIllToDead, 0.0, -path);
      ill += path;
    }
    note(kExit, kIllToDead, ill * died(), ill);
  }

  // Takes away `share` of the gradient of log_event_free() at entry.
  COGTRAJ_INLINE void differentiate_entry(const P& share) const {
    for (Index j = 0; block.delayed && j < form.first_hazards(); ++j) note(kEntry, j, 0.0, -share);
  }

  // Ends the derivatives at one lead, and returns their total in that lead.
  COGTRAJ_INLINE P leave_lead(const P& lead) const {
    P on_lead = 0.0;
    for (Index j = 0; j < form.hazards; ++j) {
      const Slots<P> own = of_hazard(j);
      on_lead += parameters_[form.association_at(j)] * own[kOnRatio];
      own.add(kOnAssociation, lead * own[kOnRatio]);
      own.add(kOnLinear, own[kOnRatio]);
      own.set(kOnRatio, 0.0);
    }
    return on_lead;
  }

  // Adds all those derivatives to a gradient in the class's parameters.
  COGTRAJ_INLINE void add_gradient(Slots<P> gradient) const {
    for (Index j = 0; j < form.hazards; ++j) {
      const Slots<P> own = of_hazard(j);
      for (Index c = 0; c < form.covariates; ++c) {
        gradient.add(form.effects_at(j) + c,
                     (own[kOnLinear] + own[kOnRatio]) * data_[form.hazards + c]);
      }
      if (form.associated) gradient.add(form.association_at(j), own[kOnAssociation]);
      for (Index t = block.delayed ? kEntry : kExit; t < block.times; ++t) {
        add_cell_gradient(t, j, gradient.from(form.baseline_at(j)));
      }
    }
  }

  const Form& form;
  const Episodes::Block& block;

 private:
  static constexpr Index kEntry = Episodes::kEntry;
  static constexpr Index kExit = Episodes::kExit;
  static constexpr Index kFirstNode = Episodes::kFirstNode;
  // For each hazard: the covariates' effect, the whole log ratio and the ratio; and derivatives in
  // the log ratio at this lead, in it at earlier ones, and in the association.
  static constexpr Index kLinear = 0, kLogRatio = 1, kRatio = 2;
  static constexpr Index kOnRatio = 3, kOnLinear = 4, kOnAssociation = 5, kPerHazard = 6;
  // For each baseline at each time: its values, and the multiples of its log hazard and of minus
  // its cumulative hazard whose gradient is wanted.
  static constexpr Index kCumulative = 0, kLogHazard = 1, kEvents = 2, kExposure = 3, kPerCell = 4;

  COGTRAJ_INLINE Slots<P> of_hazard(Index j) const { return memory_.from(kPerHazard * j); }
  COGTRAJ_INLINE Slots<P> cell(Index t, Index j) const {
    return cells_.from(kPerCell * (t * form.hazards + j));
  }
  COGTRAJ_INLINE ConstSlots<P> features(Index t) const {
    return data_.from(episodes_.time_at(t) + 1);
  }
  COGTRAJ_INLINE P died() const { return data_[kWellToDead]; }
  COGTRAJ_INLINE bool has_event(Index t, Index j) const {
    return t == kExit || (t > kExit && j < form.first_hazards());
  }

  COGTRAJ_INLINE P weigh(ConstSlots<P> functions, Index j) const {
    const double* const weights = hazards_.weights(j, class_);
    P total = 1e-200;
    for (Index m = 0; m < form.baseline_size(); ++m) total += weights[m] * functions[m];
    return total;
  }

  COGTRAJ_INLINE void load_cell(Index t, Index j) const {
    const Slots<P> own = cell(t, j);
    own.set(kEvents, 0.0), own.set(kExposure, 0.0);
    if (t == kEntry && !block.delayed) return own.set(kCumulative, 0.0);
    if (form.basis) {
      own.set(kCumulative, weigh(features(t).from(form.baseline_size()), j));
      if (has_event(t, j)) own.set(kLogHazard, log(weigh(features(t), j)));
      return;
    }
    const Time<P> time{features(t)[0], features(t)[1]};
    own.set(kCumulative, hazards_.weibull(j, class_).cumulative(time));
    own.set(kLogHazard, hazards_.weibull(j, class_).log_hazard(time));
  }

  COGTRAJ_INLINE void note(Index t, Index j, const P& events, const P& exposure) const {
    const P multiple = exposure * of_hazard(j)[kRatio];
    cell(t, j).add(kEvents, events);
    cell(t, j).add(kExposure, multiple);
    of_hazard(j).add(kOnRatio, events - multiple * cell(t, j)[kCumulative]);
  }

  COGTRAJ_INLINE void add_cell_gradient(Index t, Index j, Slots<P> gradient) const {
    const Slots<P> own = cell(t, j);
    if (!form.basis) {
      return hazards_.weibull(j, class_).score(
          Time<P>{features(t)[0], features(t)[1]}, own[kEvents], own[kExposure] * own[kCumulative],
          [&](Index m, const P& score) COGTRAJ_KERNEL { gradient.add(m, score); });
    }
    const Index size = form.baseline_size();
    const P on_hazard = has_event(t, j) ? own[kEvents] / weigh(features(t), j) : P(0.0);
    for (Index m = 0; m < size; ++m) {
      gradient.add(m, hazards_.weights(j, class_)[m] *
                          (on_hazard * features(t)[m] - own[kExposure] * features(t)[size + m]));
    }
  }

  const Episodes& episodes_;
  const Hazards& hazards_;
  const Index class_;
  const double* const parameters_;
  const ConstSlots<P> data_;
  const Slots<P> memory_;
  const Slots<P> cells_;
  // Each path's likelihood over the largest one's, by its time; and at kEntry one over their sum.
  const Slots<P> paths_;
};

}  // namespace cogtraj::survival
