#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter_table.h"
#include "family/family.h"
#include "survival/coordinates.h"

namespace cogtraj::progression {

// The model's shape, and where each parameter is in the vector of all of them.
//
// A person's shift is `shift * x` for a standard normal x, and their levels are `loading * x` plus
// an independent normal vector with a triangular factor. Standard deviations carry a sign, which
// makes zero an ordinary point of the likelihood and not an edge.
//
// With a random pace, its log is `pace_sd * y` for another standard normal y. The shift then gains
// `pace_shift * y`, and the levels `pace_loading * y`.
//
// Each subtype has its own curves, rates and levels. A Model holds the positions of one subtype's.
//
// At disease time T a curve is read at (T - O) exp(-g) - (centre - O) exp(-g0) + location. Here g0
// is the rate at the mean covariates and `centre` the cohort's mean disease time, so that the
// origin of time and of the stage covariates does not affect the search. The rate covariates
// stretch time about O, which is `rate_origin` or else the centre.
struct Model {
  // Where an outcome's parameters start in the table. `factor` is its row of that factor.
  struct Positions {
    Index location, rate, level, loading, pace_loading, brownian, noise, link;
    std::vector<Index> shape, factor;
  };

  Model(const ParameterTable& table, Index outcome_count, Index subtype_count)
      : outcomes(outcome_count),
        subtypes(subtype_count),
        size(table.size()),
        stage_terms(table.count("stage")),
        rate_terms(table.count("rate")),
        level_terms(table.count("level")),
        pace_terms(table.count("pace")),
        stage(table.first("stage")),
        pace(table.first("pace")),
        shift(table.first("shift")),
        pace_sd(table.first("pace_sd")),
        pace_shift(table.first("pace_shift")),
        membership(table.first("membership", 1)),
        random_pace(table.count("pace_sd") > 0),
        of_subtypes(subtypes),
        hazards_at(table, 1) {
    for (Index subtype = 0; subtype < subtypes; ++subtype) {
      for (Index k = 0; k < outcomes; ++k) {
        const auto first = [&](const char* block) { return table.first(block, subtype, k); };
        Positions own{first("location"),
                      first("rate"),
                      first("level"),
                      first("loading"),
                      first("pace_loading"),
                      first("brownian"),
                      first("noise"),
                      first("link"),
                      table.positions("shape", subtype, k),
                      {}};
        for (Index j = 0; j < k; ++j)
          own.factor.push_back(table.first("correlation", 0, j) + k - j - 1);
        own.factor.push_back(first("factor"));
        of_subtypes[subtype].push_back(own);
      }
    }
    at = of_subtypes[0];
  }

  Model of_subtype(Index subtype) const {
    Model other = *this;
    other.at = of_subtypes[subtype];
    return other;
  }
  bool has_pace() const { return random_pace || pace_terms > 0; }

  Index outcomes, subtypes, size, stage_terms, rate_terms, level_terms, pace_terms;
  Index stage, pace, shift, pace_sd, pace_shift, membership;
  bool random_pace;
  std::vector<Positions> at;
  std::vector<std::vector<Positions>> of_subtypes;
  // If it is set, everybody is taken to be of this subtype.
  std::optional<Index> known_subtype;
  survival::HazardLayout hazards_at;
  // A person's lead is their stage at their first visit, less the mean, plus their shift.
  std::optional<survival::HazardScaling> hazards;

  std::string curve;
  std::vector<family::Family> families;
  // For each outcome, 1 if it rises and -1 if it falls; and 1 if its loading is held at zero.
  Vector direction;
  IntVector uncorrelated;
  double mean_time = 0;
  // The least that exp(rate) may be, for a change point.
  double least_width = 0;
  Vector mean_stage;
  // The same, from where the user's baseline hazards hold. That is zero, unless zero is far away.
  Vector hazard_stage;
  std::optional<double> rate_origin;
};

// Added to the noise variance and the asymmetry, which the arithmetic divides by.
constexpr double kSquareFloor = 1e-8;

// One point in the parameter space, with what follows from it for everybody.
struct Parameters {
  Parameters(const Model& shape, const Vector& point)
      : model(shape),
        values(point),
        centre(model.mean_time +
               model.mean_stage.dot(values.segment(model.stage, model.stage_terms))),
        past_origin(centre - model.rate_origin.value_or(centre)),
        speed(model.outcomes),
        factor(Matrix::Zero(model.outcomes, model.outcomes)) {
    for (Index row = 0; row < model.outcomes; ++row) {
      speed[row] = std::exp(-values[model.at[row].rate]);
      for (Index k = 0; k <= row; ++k) factor(row, k) = values[model.at[row].factor[k]];
    }
    level_covariance = factor.lazyProduct(factor.transpose());
  }

  // The lead of somebody at the mean stage, as the user's baseline hazards count it.
  double mean_lead() const {
    return model.hazard_stage.dot(values.segment(model.stage, model.stage_terms));
  }
  double operator[](Index position) const { return values.data()[position]; }
  // For a parameter of the random pace, which is zero if there is none.
  double of_pace(Index position) const { return model.random_pace ? (*this)[position] : 0; }
  double brownian_variance(Index outcome) const { return square(model.at[outcome].brownian); }
  double noise_variance(Index outcome) const {
    return square(model.at[outcome].noise) + kSquareFloor;
  }
  Vector link(Index outcome) const {
    return values.segment(model.at[outcome].link, model.families[outcome].start.size());
  }
  double square(Index position) const { return (*this)[position] * (*this)[position]; }

  const Model& model;
  Vector values;
  double centre;
  // The centre less O.
  double past_origin;
  // exp(-g0) for each outcome.
  Vector speed;
  Matrix factor;
  // Of the levels, given the shift.
  Matrix level_covariance;
};

}  // namespace cogtraj::progression
