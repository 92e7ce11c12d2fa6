#pragma once

#include "membership/persistence.h"
#include "membership/workspace.h"

namespace cogtraj::membership {

// The probability of each visit's observed state of one item under each profile, and its gradient.
class VisitFactors {
 public:
  VisitFactors(const Panel& panel, Index item);

  // False if the gaps are too wide to compute with.
  bool set(const Matrix& parameters);
  // The first item sets the factors, and the others multiply them. A gradient needs them `scored`.
  void fill(const Block& block, Workspace& work, bool scored);
  // Uses the shares, and what the last fill() left.
  void add_gradient(const Block& block, Workspace& work);

 private:
  // For each visit and profile: exp(-logit), and then the derivative of the factor's log by the
  // logit at a state's lower threshold; and minus that at its upper one.
  struct Scores {
    LaneArray lower, upper;
  };

  template <class P>
  COGTRAJ_INLINE void find_odds(const Slice<P>& slice, const SeenStates& seen, Index visits,
                                Scores& scores) const;
  // Returns a state's chance, and leaves those of a lower and of a higher one as its scores.
  template <class P>
  COGTRAJ_INLINE P span(const Slice<P>& slice, const SeenStates& seen, Index visit, Index k,
                        Scores& scores) const;
  template <class P>
  COGTRAJ_INLINE void store_scores(const Slice<P>& slice, Index at, const NextChance<P>& chance);
  template <bool kScored, class P, class Use>
  COGTRAJ_INLINE void follow(const Slice<P>& slice, const ItemSeries& series, Index visits,
                             const Use& use);
  void add_scores(const SeenStates& seen, const Scores& scores, Index visits,
                  Workspace& work) const;

  Index index_, profiles_, rows_;
  Item item_;
  bool persistent_;
  Matrix parameters_;
  // A row per threshold: exp(its distance from the first), and the rise in that from the last one.
  Matrix odds_;
  Matrix odds_rise_;
  Scores now_, last_;
  LaneArray excess_score_;
};

}  // namespace cogtraj::membership
