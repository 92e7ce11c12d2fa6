#pragma once

#include <optional>
#include <utility>

#include "core/parameter_table.h"
#include "survival/hazards.h"

namespace cogtraj::membership {

constexpr Index kMostProfiles = 10;

// The parameters are a matrix with a column per profile, so relabelling is a reordering of columns.
// A draw is that matrix, column after column. The table says which row is which.
struct Model {
  Model(const ParameterTable& table, std::optional<survival::Form> form)
      : rows(table.with_classes(1).size()),
        profiles(table.size() / rows),
        states(table.count("gap") + 2),
        terms(table.count("trajectory") - 1),
        covariates(table.count("membership")),
        events(std::move(form)),
        intercept(table.first("trajectory")),
        gaps(table.first("gap")),
        hazard(table.first("hazard")),
        membership(table.first("membership")) {}

  Index rows, profiles, states;
  Index terms;  // of the trajectory, without its intercept
  Index covariates;
  std::optional<survival::Form> events;
  Index intercept, gaps, hazard, membership;  // the first row of each

  Index slope(Index term) const { return intercept + 1 + term; }
  // The width of a middle state, 1 to states - 2, on the logit scale.
  Index gap(Index state) const { return gaps + state - 1; }
  Index size() const { return rows * profiles; }

  MatrixView parameters(const MatrixView& draws, Index draw) const {
    return {draws.col(draw).data(), rows, profiles};
  }

  // How many of a profile's hazards are Weibulls, and the row at which one starts.
  Index weibulls() const { return events && !events->basis ? events->hazards : 0; }
  Index weibull(Index j) const { return hazard + 2 * j; }

  // For a model with events. The result refers to this object.
  template <class Parameters>
  survival::Hazards hazards(const Parameters& parameters) const {
    const survival::Form& form = events.value();
    return {form, parameters.middleRows(hazard, form.size())};
  }
};

inline Vector flatten(const Matrix& matrix) { return VectorView(matrix.data(), matrix.size()); }

}  // namespace cogtraj::membership
