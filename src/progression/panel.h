#pragma once

#include <vector>

#include "core/cohort.h"
#include "core/lanes.h"
#include "core/task_runner.h"
#include "progression/model.h"
#include "survival/episodes.h"

namespace cogtraj::progression {

// The mean and standard deviation of each of some columns. An intercept's are zero and one.
struct Scaling {
  VectorView centre;
  VectorView sd;
};

struct Scalings {
  Scaling time, outcome, stage, rate, level, pace;
};

// Columns that are centred and scaled as they are read.
struct ScaledView {
  MatrixView values;
  Scaling by;

  Index cols() const { return values.cols(); }
  double operator()(Index row, Index k) const { return (values(row, k) - by.centre[k]) / by.sd[k]; }
};

// A row per visit. A missing score is NaN. The first column of the rate and level designs is the
// intercept.
struct Visits {
  CohortLayout layout;
  ScaledView time;
  ScaledView scores;
  ScaledView stage;
  ScaledView rate;
  ScaledView level;
  ScaledView pace;
  // Empty, or one at the visit for which each person is to be staged.
  VectorView marks;
  VectorView weights;
  // Unless all are to be taken as Gaussian, `scores` are stand-ins for these.
  std::vector<family::Family> families;
  MatrixView observed;
  // By person: the scaled time at which their pace and Brownian motion start if they have no score.
  VectorView entries;
  // Without both, the likelihood is of the scores alone.
  std::optional<survival::Form> hazard_form;
  std::optional<survival::FollowUp> follow_up;
};

// Where each value of a visit is kept.
struct Columns {
  static constexpr Index kTime = 0;
  // The Brownian clock's advance since the last visit. It starts at the first scored visit.
  static constexpr Index kStep = 1;
  // How long before that start the visit is.
  static constexpr Index kLead = 2;
  static constexpr Index kMark = 3;
  static constexpr Index kScored = 4;
  // `codes` has two for each outcome that has a family: its score's code, and one for an interval.
  Index scores, codes, stage, rate, level, pace, count;
};

// The visits, rearranged so that one vector instruction serves a group of neighbouring people.
// Whoever has fewer visits than their group is padded with unscored copies of their last.
class Panel {
 public:
  Panel(const Visits& visits, TaskRunner& runner);

  const CohortLayout& layout() const { return layout_; }
  const Columns& columns() const { return columns_; }
  Index visits(Index group) const { return first_visit_[group + 1] - first_visit_[group]; }
  // For each rate covariate, 1 if it changes within anybody and 0 if not.
  const Vector& rate_changes() const { return rate_changes_; }

  bool has_families() const { return !observed_.empty(); }
  // For each outcome, on its scaled latent scale; or none if all are taken as Gaussian.
  std::vector<family::Limits> limits(const Parameters& parameters) const;
  const Scaling& scaling() const { return scaling_; }
  const std::optional<survival::Episodes>& episodes() const { return episodes_; }

  // Runs of groups with about equal work. They do not depend on the number of threads.
  Index tasks() const { return static_cast<Index>(first_group_.size()) - 1; }
  Index first_group(Index task) const { return first_group_[task]; }
  Index most_visits(Index task) const;

  // One group's values, starting from one of its people.
  template <class P>
  struct Window {
    ConstSlots<P> values;
    Index columns;
    Index visits;
    Index first_person;
    // Zero in the lanes that pad the last group.
    P weight;

    COGTRAJ_INLINE P operator()(Index visit, Index column) const {
      return values[visit * columns + column];
    }
  };

  template <class P>
  COGTRAJ_INLINE Window<P> window(Index person) const {
    const Index group = person / kLanes;
    const Slice<P> slice{person % kLanes};
    return {slice.of(groups_[group]), columns_.count, visits(group), person,
            slice(weights_[group])};
  }

 private:
  void copy_person(const Visits& source, Index group, Index lane);
  void divide_into_tasks();

  CohortLayout layout_;
  Columns columns_;
  Scaling scaling_;
  std::vector<family::Scores> observed_;
  std::vector<Index> first_visit_{0};
  std::vector<Index> first_group_{0};
  std::vector<LaneArray> groups_;
  LaneArray weights_;
  Vector rate_changes_;
  std::optional<survival::Episodes> episodes_;
};

}  // namespace cogtraj::progression
