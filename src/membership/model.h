#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/parameter_table.h"
#include "survival/hazards.h"

namespace cogtraj::membership {

constexpr Index kMostProfiles = 10;
constexpr Index kMostStates = 20;
// Far past the point at which a concentration acts as zero or as infinity.
constexpr double kWidestLogConcentration = 100;

// One of the things that a visit records: its states, and its rows among a profile's parameters.
struct Item {
  Item(const ParameterTable& table, Index item, Index end_state, bool absorbs, bool one_way)
      : states(table.count("gap", 0, item) + 2),
        terms(table.count("trajectory", 0, item) - 1),
        intercept(table.first("trajectory", 0, item)),
        gaps(table.first("gap", 0, item)),
        persistence(table.first("persistence", 0, item)),
        end(end_state),
        absorbing(absorbs ? end : -1),
        has_end_term(table.count("persistence", 0, item) > 2),
        irreversible(one_way) {}

  Index slope(Index term) const { return intercept + 1 + term; }
  // The width of a middle state, 1 to states - 2, on the logit scale.
  Index gap(Index state) const { return gaps + state - 1; }

  // Whether nobody can go from the one state to the other.
  bool forbids(Index from, Index to) const {
    return (irreversible || from == absorbing) && (end == 0 ? to > from : to < from);
  }

  Index states;
  Index terms;                         // of the trajectory, without its intercept
  Index intercept, gaps, persistence;  // the first row of each
  Index end;                           // the state that people drift toward
  Index absorbing;                     // the same if nobody leaves it, or -1
  bool has_end_term;                   // whether that state has a persistence of its own
  bool irreversible;                   // whether nobody moves back from any state
};

// The parameters are a matrix with a column per profile, so relabelling is a reordering of columns.
// A draw is that matrix, column after column. The table says which row is which.
struct Model {
  // The end states count from 1, and `absorbing` and `irreversible` have a flag for each.
  Model(const ParameterTable& table, std::optional<survival::Form> form,
        const IntVectorView& end_states, const IntVectorView& absorbing,
        const IntVectorView& irreversible, double spacing)
      : rows(table.with_classes(1).size()),
        profiles(table.size() / rows),
        terms(table.count("trajectory") - 1),
        covariates(table.count("membership")),
        events(std::move(form)),
        hazard(table.first("hazard")),
        membership(table.first("membership")),
        persistent(table.count("persistence") > 0),
        usual_spacing(spacing) {
    for (Index i = 0; i < absorbing.size(); ++i)
      items.emplace_back(table, i, end_states[i] - 1, absorbing[i] > 0, irreversible[i] > 0);
  }

  Index rows, profiles, terms, covariates;
  std::optional<survival::Form> events;
  Index hazard, membership;  // the first row of each
  bool persistent;
  double usual_spacing;
  std::vector<Item> items;

  Index item_count() const { return static_cast<Index>(items.size()); }
  // How much closer than usual two visits are, on the log scale.
  double closeness(double spacing) const {
    return -std::log(std::max(spacing / usual_spacing, 1e-2));
  }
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
