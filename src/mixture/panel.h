#pragma once

#include "mixture/latent_pass.h"

namespace cogtraj::mixture {

// A pack of people's rows of a pass's result, from some column on.
template <class P>
struct ResultColumns {
  COGTRAJ_INLINE void add(Index j, const P& value) const {
    Slots<P>{first + j * rows}.add(0, value);
  }
  COGTRAJ_INLINE ResultColumns from(Index j) const { return {first + j * rows, rows}; }

  double* first;
  Index rows;
};

// Outcomes that depend on each other and on no others, for a pack of people in one class.
template <class P, class Score>
struct Panel {
  COGTRAJ_INLINE Score& score(Index m, Index v) const { return scores[m * pack.visits + v]; }

  const VisitPack<P>& pack;
  Index first, end;
  // These are of all the outcomes: the scores, the class's expansion and the gradient in that.
  Score* scores;
  const double* values;
  Slots<P> gradient;
};

}  // namespace cogtraj::mixture
