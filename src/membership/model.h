#pragma once

#include "core/parameter_table.h"
#include "survival/weibull.h"

namespace cogtraj::membership {

constexpr Index kMostProfiles = 10;

template <class Number>
using Hazard = survival::Weibull<Number>;

// The parameters are a matrix with a column per profile, so relabelling is a reordering of columns.
// A draw is that matrix, column after column. The table says which row is which.
struct Model {
  explicit Model(const ParameterTable& table)
      : rows(table.with_classes(1).size()),
        profiles(table.size() / rows),
        states(table.count("gap") + 2),
        terms(table.count("trajectory") - 1),
        covariates(table.count("membership")),
        survival(table.count("hazard") > 0),
        intercept(table.first("trajectory")),
        gaps(table.first("gap")),
        hazard(table.first("hazard")),
        membership(table.first("membership")) {}

  Index rows, profiles, states;
  Index terms;  // of the trajectory, without its intercept
  Index covariates;
  bool survival;
  Index intercept, gaps, hazard, membership;  // the first row of each

  Index slope(Index term) const { return intercept + 1 + term; }
  // The width of a middle state, 1 to states - 2, on the logit scale.
  Index gap(Index state) const { return gaps + state - 1; }
  Index size() const { return rows * profiles; }

  MatrixView parameters(const MatrixView& draws, Index draw) const {
    return {draws.col(draw).data(), rows, profiles};
  }

  // Here and in ordinal.h, `profile(row)` is one of a profile's parameters: a double or a Pack.
  template <class Number = double, class Profile>
  COGTRAJ_INLINE Hazard<Number> hazard_of(const Profile& profile) const {
    return Hazard<Number>([&](Index j) COGTRAJ_KERNEL { return profile(hazard + j); });
  }
};

inline Vector flatten(const Matrix& matrix) { return VectorView(matrix.data(), matrix.size()); }

}  // namespace cogtraj::membership
