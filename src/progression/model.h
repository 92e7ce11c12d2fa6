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
// At disease time T a curve is read at (T - O) exp(-g) - (centre - O) exp(-g0) + location. Here g0
// is the rate at the mean covariates and `centre` the cohort's mean disease time, so that the
// origin of time and of the stage covariates does not affect the search. The rate covariates
// stretch time about O, which is `rate_origin` or else the centre.
struct Model {
  // Where an outcome's parameters start in the table. `factor` is its row of that factor.
  struct Positions {
    Index location, rate, level, loading, brownian, noise, link;
    std::vector<Index> shape, factor;
  };

  Model(const ParameterTable& table, Index outcome_count)
      : outcomes(outcome_count),
        size(table.size()),
        stage_terms(table.count("stage")),
        rate_terms(table.count("rate")),
        level_terms(table.count("level")),
        stage(table.first("stage")),
        shift(table.first("shift")),
        hazards_at(table, 1) {
    for (Index k = 0; k < outcomes; ++k) {
      const auto first = [&](const char* block) { return table.first(block, 0, k); };
      at.push_back({first("location"),
                    first("rate"),
                    first("level"),
                    first("loading"),
                    first("brownian"),
                    first("noise"),
                    first("link"),
                    table.positions("shape", 0, k),
                    {}});
      for (Index j = 0; j < k; ++j) {
        at[k].factor.push_back(table.first("correlation", 0, j) + k - j - 1);
      }
      at[k].factor.push_back(first("factor"));
    }
  }

  Index outcomes, size, stage_terms, rate_terms, level_terms, stage, shift;
  std::vector<Positions> at;
  survival::HazardLayout hazards_at;
  // A person's lead is their stage at their first visit, less the mean, plus their shift.
  std::optional<survival::HazardScaling> hazards;

  std::string curve;
  std::vector<family::Family> families;
  // For each outcome, 1 if it rises and -1 if it falls; and 1 if its loading is held at zero.
  Vector direction;
  IntVector uncorrelated;
  double mean_time = 0;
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
