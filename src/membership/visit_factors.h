#pragma once

#include "membership/workspace.h"

namespace cogtraj::membership {

// A profile's logit at the first threshold, at a visit with `count` terms.
template <class S>
COGTRAJ_INLINE typename S::Pack first_logit(const S& slice, const double* profile,
                                            const Lanes* terms, Index count) {
  typename S::Pack logit = profile[0];
  for (Index term = 0; term < count; ++term) {
    logit += profile[Model::slope(term)] * slice(terms[term]);
  }
  return logit;
}

// The ordered logistic model of a visit's state under each profile.
class VisitFactors {
 public:
  explicit VisitFactors(const Panel& panel);

  // False if the gaps are too wide to compute with.
  bool set(const Matrix& parameters);
  void fill(const Block& block, Workspace& work);
  // Uses the shares, and what the last fill() left.
  void add_gradient(const Block& block, Workspace& work);

 private:
  Model model_;
  Matrix parameters_;
  // A row per threshold: exp(its distance from the first), and the rise in that from the last one.
  Matrix odds_;
  Matrix odds_rise_;
  // The slope of a factor's log in the logit at its state's lower threshold, and minus that at its
  // upper one.
  LaneArray lower_pull_;
  LaneArray upper_pull_;
};

}  // namespace cogtraj::membership
