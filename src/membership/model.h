#pragma once

#include "core/types.h"

namespace cogtraj::membership {

constexpr Index kMostProfiles = 10;

// The parameters are a matrix with a column per profile, so relabelling is a reordering of columns.
// Its rows: the intercept, the slopes, the gaps, the Weibull shape and log scale if there is a
// survival part, and the membership coefficients. A draw is that matrix, column after column.
struct Model {
  Index profiles;
  Index states;
  Index terms;  // of the trajectory, without its intercept
  Index covariates;
  bool survival;

  static Index slope(Index term) { return 1 + term; }
  // The width of a middle state, 1 to states - 2, on the logit scale.
  Index gap(Index state) const { return terms + state; }
  Index shape() const { return terms + states - 1; }
  Index log_scale() const { return shape() + 1; }
  Index coefficient(Index covariate) const { return shape() + (survival ? 2 : 0) + covariate; }
  Index rows() const { return coefficient(covariates); }
  Index size() const { return rows() * profiles; }

  MatrixView parameters(const MatrixView& draws, Index draw) const {
    return {draws.col(draw).data(), rows(), profiles};
  }
};

}  // namespace cogtraj::membership
