#include "membership/visit_factors.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::membership {

namespace {

// Keeps products of two odds within the range of a double.
constexpr double kWidestLogit = 150;

}  // namespace

VisitFactors::VisitFactors(const Panel& panel, Index item)
    : index_(item),
      profiles_(panel.model.profiles),
      rows_(panel.model.rows),
      item_(panel.model.items[item]),
      persistent_(panel.model.persistent),
      odds_(Matrix::Ones(item_.states - 1, profiles_)),
      odds_rise_(odds_),
      now_{LaneArray(panel.most_factors * profiles_), LaneArray(panel.most_factors * profiles_)},
      last_(persistent_ ? now_ : Scores{}),
      excess_score_(last_.lower) {}

bool VisitFactors::set(const Matrix& parameters) {
  parameters_ = parameters;
  for (Index k = 0; k < profiles_; ++k) {
    for (Index m = 1; m + 1 < item_.states; ++m) {
      odds_rise_(m, k) = odds_(m - 1, k) * std::expm1(parameters(item_.gap(m), k));
      odds_(m, k) = odds_(m - 1, k) + odds_rise_(m, k);
    }
  }
  return (odds_.array() < std::exp(kWidestLogit)).all();
}

// Short loops in turn let the processor overlap more visits than one long one does.
template <class P>
void VisitFactors::find_odds(const Slice<P>& slice, const SeenStates& seen, Index visits,
                             Scores& scores) const {
  for (Index k = 0; k < profiles_; ++k) {
    const auto profile = parameters_.col(k);
    for (Index visit = 0; visit < visits; ++visit) {
      const auto term = [&](Index t)
                            COGTRAJ_KERNEL { return slice(seen.terms[visit * item_.terms + t]); };
      const P logit = first_logit<P>(item_, profile, term);
      slice.set(scores.lower[visit * profiles_ + k], exp(-clamp(logit, kWidestLogit)));
    }
  }
}

// With e = exp(-logit), a middle state between odds u and v has probability
// e (v - u) / ((1 + e u) (1 + e v)), which is free of cancellation. The lowest state has u = 0. The
// highest, and a missing visit, have e / e in place of the part in v.
template <class P>
P VisitFactors::span(const Slice<P>& slice, const SeenStates& seen, Index visit, Index k,
                     Scores& scores) const {
  const Index states = item_.states;
  const double* const odds = &odds_(0, k);
  const double* const rise = &odds_rise_(0, k);
  const Lanes* const reached = &seen.reached[visit * states];
  const P bounded = slice(reached[0]) - slice(reached[states - 1]);
  P lower = 0;
  P upper = 1 - bounded;
  P width = upper;
  for (Index m = 0; m + 1 < states; ++m) {
    const P here = slice(reached[m]) - slice(reached[m + 1]);
    lower += slice(reached[m + 1]) * rise[m];
    upper += here * odds[m];
    width += here * rise[m];
  }
  const P e = slice(scores.lower[visit * profiles_ + k]);
  const P below = 1 + e * lower;
  const P above = bounded + e * upper;
  const P inverse = 1 / (below * above);
  slice.set(scores.lower[visit * profiles_ + k], e * lower * above * inverse);
  slice.set(scores.upper[visit * profiles_ + k], bounded * below * inverse);
  return e * width * inverse;
}

template <class P>
void VisitFactors::store_scores(const Slice<P>& slice, Index at, const NextChance<P>& chance) {
  const P inverse = 1 / chance.value;
  const auto chain = [&](Lanes& place, const P& slope) COGTRAJ_KERNEL {
    const P share = slice(place);
    slice.set(place, share * (1 - share) * inverse * slope);
  };
  chain(now_.lower[at], -chance.on_start);
  chain(now_.upper[at], chance.on_end);
  chain(last_.lower[at], -chance.on_low);
  chain(last_.upper[at], chance.on_high);
  slice.set(excess_score_[at], chance.on_log_excess * inverse);
}

// Calls `use(at, chance)` for each state given the last, from the spans that fill() has left.
template <bool kScored, class P, class Use>
void VisitFactors::follow(const Slice<P>& slice, const ItemSeries& series, Index visits,
                          const Use& use) {
  const auto for_visits = [&](Index first, Index end, const auto& find) COGTRAJ_KERNEL {
    for (Index visit = first; visit < end; ++visit) {
      for (Index at = visit * profiles_; at < (visit + 1) * profiles_; ++at) {
        NextChance<P> chance = find(visit, at, slice(now_.lower[at]), 1 - slice(now_.upper[at]));
        chance.value = max(chance.value, P(0.0)) + kLeastChance;
        if constexpr (kScored) store_scores(slice, at, chance);
        use(at, chance.value * slice(series.fixed[visit]));
      }
    }
  };
  const auto cut = [&](Index at, const P& share) COGTRAJ_KERNEL {
    return Plackett<P>(slice(last_.lower[at]), 1 - slice(last_.upper[at]), share,
                       slice(excess_score_[at]));
  };
  for_visits(0, std::min<Index>(visits, 1),
             [](Index, Index, const P& start, const P& end)
                 COGTRAJ_KERNEL { return NextChance<P>{end - start, -1.0, 1.0, 0.0, 0.0, 0.0}; });
  if (item_.states == 2) {
    for_visits(1, visits, [&](Index visit, Index at, const P& start, const P& end) COGTRAJ_KERNEL {
      const P higher = slice(series.now.reached[2 * visit + 1]);
      return NextChance<P>::beside(cut(at, select(0.5 - higher, start, end)), higher);
    });
  } else {
    for_visits(1, visits, [&](Index visit, Index at, const P& start, const P& end) COGTRAJ_KERNEL {
      // A stay in an irreversible item reaches to the far end of the scale.
      const P moved = item_.irreversible ? slice(series.moved[visit]) : P(1.0);
      const P has_start = item_.end == 0 ? P(1.0) : moved,
              has_end = item_.end == 0 ? moved : P(1.0);
      NextChance<P> chance = NextChance<P>::between(cut(at, has_start * start),
                                                    cut(at, has_end * end + (1.0 - has_end)));
      chance.on_start *= has_start;
      chance.on_end *= has_end;
      return chance;
    });
  }
}

void VisitFactors::fill(const Block& block, Workspace& work, bool scored) {
  const ItemSeries& series = block.items[index_];
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const auto for_each_cell = [&](const auto& step) COGTRAJ_KERNEL {
      for (Index k = 0; k < profiles_; ++k) {
        for (Index visit = 0, at = k; visit < block.visits; ++visit, at += profiles_)
          step(visit, k, at);
      }
    };
    const auto multiply = [&](Index at, const P& chance) COGTRAJ_KERNEL {
      // The floor keeps the product of many unlikely items from vanishing.
      slice.set(work.probability[at],
                index_ == 0 ? chance : max(chance * slice(work.probability[at]), P(1e-150)));
    };
    find_odds(slice, series.now, block.visits, now_);
    for_each_cell([&](Index visit, Index k, Index at) COGTRAJ_KERNEL {
      const P chance = span(slice, series.now, visit, k, now_);
      if (!persistent_) multiply(at, chance);
    });
    if (!persistent_) return;
    if (series.unbroken) {
      for_each_cell([&](Index visit, Index, Index at) COGTRAJ_KERNEL {
        slice.set(last_.lower[at], visit > 0 ? slice(now_.lower[at - profiles_]) : P(0.0));
        slice.set(last_.upper[at], visit > 0 ? slice(now_.upper[at - profiles_]) : P(0.0));
      });
    } else {
      find_odds(slice, series.last, block.visits, last_);
      for_each_cell([&](Index visit, Index k, Index)
                        COGTRAJ_KERNEL { span(slice, series.last, visit, k, last_); });
    }
    for_each_cell([&](Index visit, Index k, Index at) COGTRAJ_KERNEL {
      if (visit == 0) return;
      const P excess = odds_excess(item_, parameters_.col(k), slice(series.closeness[visit]),
                                   slice(series.from_end[visit]));
      slice.set(excess_score_[at], slice(series.last.reached[visit * item_.states]) * excess);
    });
    if (scored) {
      follow<true>(slice, series, block.visits, multiply);
    } else {
      follow<false>(slice, series, block.visits, multiply);
    }
  });
}

void VisitFactors::add_scores(const SeenStates& seen, const Scores& scores, Index visits,
                              Workspace& work) const {
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    for (Index k = 0; k < profiles_; ++k) {
      Lanes* const gradient = &work.gradient[k * rows_];
      const auto add_up = [&](Lanes& target, const auto& score) COGTRAJ_KERNEL {
        P result = 0;
        for (Index visit = 0, at = k; visit < visits; ++visit, at += profiles_) {
          result += slice(work.share[at]) *
                    score(visit, slice(scores.lower[at]), slice(scores.upper[at]));
        }
        slice.add(target, result);
      };
      add_up(gradient[item_.intercept],
             [](Index, const P& lower, const P& upper) COGTRAJ_KERNEL { return lower - upper; });
      for (Index term = 0; term < item_.terms; ++term) {
        add_up(gradient[item_.slope(term)],
               [&](Index visit, const P& lower, const P& upper) COGTRAJ_KERNEL {
                 return (lower - upper) * slice(seen.terms[visit * item_.terms + term]);
               });
      }
      for (Index m = 1; m + 1 < item_.states; ++m) {
        // Without persistence, the scores leave out a term of the state's own width.
        const double widening = persistent_ ? 0 : odds_(m - 1, k) / odds_rise_(m, k);
        add_up(gradient[item_.gap(m)],
               [&](Index visit, const P& lower, const P& upper) COGTRAJ_KERNEL {
                 const Lanes* const reached = &seen.reached[visit * item_.states + m];
                 const P beyond = slice(reached[1]);
                 return upper * slice(reached[0]) - lower * beyond +
                        widening * (slice(reached[0]) - beyond);
               });
      }
    }
  });
}

void VisitFactors::add_gradient(const Block& block, Workspace& work) {
  const ItemSeries& series = block.items[index_];
  add_scores(series.now, now_, block.visits, work);
  if (!persistent_) return;
  add_scores(series.last, last_, block.visits, work);
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    for (Index k = 0; k < profiles_; ++k) {
      Lanes* const gradient = &work.gradient[k * rows_ + item_.persistence];
      for (Index visit = 0, at = k; visit < block.visits; ++visit, at += profiles_) {
        const auto score = slice(work.share[at]) * slice(excess_score_[at]);
        slice.add(gradient[0], score);
        slice.add(gradient[1], score * slice(series.closeness[visit]));
        if (item_.has_end_term) slice.add(gradient[2], score * slice(series.from_end[visit]));
      }
    }
  });
}

}  // namespace cogtraj::membership
