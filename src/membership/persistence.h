#pragma once

#include "core/simd.h"
#include "membership/ordinal.h"

// Under a profile, a state and the one before it are joined by Plackett's copula. At every cut of
// the two scales their odds ratio is 1 + `excess`, and each keeps the profile's curves as its
// margin. In an irreversible item, what would be a move back is a stay.

namespace cogtraj::membership {

// Added to a probability whose last digits are lost in a difference.
constexpr double kLeastChance = 1e-10;

template <class P, class Profile>
COGTRAJ_INLINE P odds_excess(const Item& item, const Profile& profile, const P& closeness,
                             const P& from_end) {
  P value = profile(item.persistence) + profile(item.persistence + 1) * closeness;
  if (item.has_end_term) value += profile(item.persistence + 2) * from_end;
  return exp(clamp(value, 25.0));
}

// The chance of being below the share v, given that the last state lay between the shares `low` and
// `high`; and its derivatives. The copula's difference is divided through in closed form, so this
// holds however unlikely that state was.
template <class P>
struct Plackett {
  COGTRAJ_INLINE Plackett(const P& low, const P& high, const P& v, const P& excess) {
    const P tilt = 1.0 - 2.0 * v;
    const auto radical = [&](const P& u, P& by_u, P& by_v, P& by_excess) COGTRAJ_KERNEL {
      const P apart = excess * (u - v), unlike = u * tilt + v;
      const P square = 1.0 + 2.0 * excess * max(unlike, P(0.0)) + apart * apart;
      const P inverse = inverse_root(square);
      by_u = excess * (tilt + apart) * inverse;
      by_v += excess * (1.0 - 2.0 * u - apart) * inverse;
      by_excess += (excess * unlike + apart * apart) * inverse;
      return square * inverse;
    };
    on_v = on_log_excess = 0.0;
    const P per_sum = 1.0 / (radical(low, on_low, on_v, on_log_excess) +
                             radical(high, on_high, on_v, on_log_excess));
    const P lead = excess * (low + high - 2.0 * v), ratio = (2.0 * tilt + lead) * per_sum;
    below = 0.5 - 0.5 * ratio;
    on_low = 0.5 * per_sum * (ratio * on_low - excess);
    on_high = 0.5 * per_sum * (ratio * on_high - excess);
    on_v = 0.5 * per_sum * (ratio * on_v + 4.0 + 2.0 * excess);
    on_log_excess = 0.5 * per_sum * (ratio * on_log_excess - lead);
  }

  P below, on_low, on_high, on_v, on_log_excess;
};

// The chance of a state given the last one. Its derivatives are in the shares of the scale at which
// it starts and ends, in those of the last state, and in the log of the excess.
template <class P>
struct NextChance {
  P value, on_start, on_end, on_low, on_high, on_log_excess;

  COGTRAJ_INLINE static NextChance between(const Plackett<P>& from, const Plackett<P>& to) {
    return {to.below - from.below,
            -from.on_v,
            to.on_v,
            to.on_low - from.on_low,
            to.on_high - from.on_high,
            to.on_log_excess - from.on_log_excess};
  }
  // Of two states, which need only the cut between them. `higher` is one for the second.
  COGTRAJ_INLINE static NextChance beside(const Plackett<P>& cut, const P& higher) {
    const P sign = 1.0 - 2.0 * higher;
    return {higher + sign * cut.below, -cut.on_v,          cut.on_v,
            sign * cut.on_low,         sign * cut.on_high, sign * cut.on_log_excess};
  }
};

// What was last seen of an item before some visit.
struct LastSeen {
  Index state;  // or -1 if nothing was
  double closeness;
};

// As for_each_state(), given what was `last` seen at a visit with the terms `last_term`.
template <class P, class Profile, class Terms, class Use>
COGTRAJ_INLINE void for_each_next_state(const Item& item, const Profile& profile, const Terms& term,
                                        const LastSeen& last, const Terms& last_term,
                                        const Use& use) {
  if (last.state < 0) return for_each_state<P>(item, profile, term, use);
  if (last.state == item.absorbing) {
    for (Index state = 0; state < item.states; ++state) use(state, P(state == last.state ? 1 : 0));
    return;
  }
  P low = 0.0, high = 0.0, share = 0.0, below = 0.0;
  for_each_state<P>(item, profile, last_term, [&](Index state, const P& chance) COGTRAJ_KERNEL {
    if (state < last.state) low += chance;
    if (state <= last.state) high += chance;
  });
  const P excess = odds_excess(item, profile, P(last.closeness), P(last.state == item.end ? 1 : 0));
  for_each_state<P>(item, profile, term, [&](Index state, const P& chance) COGTRAJ_KERNEL {
    share += chance;
    const bool closes =
        state + 1 == item.states || (item.end == 0 && item.forbids(last.state, state + 1));
    const P next = closes                            ? P(1.0)
                   : item.forbids(last.state, state) ? P(0.0)
                                                     : Plackett<P>(low, high, share, excess).below;
    use(state, max(next - below, P(0.0)));
    below = next;
  });
}

}  // namespace cogtraj::membership
