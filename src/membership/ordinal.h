#pragma once

#include "membership/model.h"

// The ordinal logit of a visit's state under one profile. `term(t)` is one of the visit's terms,
// and `profile(row)` one of the profile's parameters: a double or a Pack.

namespace cogtraj::membership {

// The logit of being above the lowest state.
template <class P, class Profile, class Terms>
COGTRAJ_INLINE P first_logit(const Item& item, const Profile& profile, const Terms& term) {
  P logit = profile(item.intercept);
  for (Index t = 0; t < item.terms; ++t) logit += profile(item.slope(t)) * term(t);
  return logit;
}

// Calls `use(state, probability)` from the lowest state up.
template <class P, class Profile, class Terms, class Use>
COGTRAJ_INLINE void for_each_state(const Item& item, const Profile& profile, const Terms& term,
                                   const Use& use) {
  using std::exp, std::max;
  P logit = first_logit<P>(item, profile, term);
  P reached = 1;
  for (Index state = 0; state + 1 < item.states; ++state) {
    if (state > 0) logit -= profile(item.gap(state));
    const P above = 1 / (1 + exp(-logit));
    use(state, max(reached - above, P(0)));
    reached = above;
  }
  use(item.states - 1, reached);
}

}  // namespace cogtraj::membership
