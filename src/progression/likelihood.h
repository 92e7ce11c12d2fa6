#pragma once

#include <algorithm>
#include <cmath>

#include "likelihood/person_model.h"
#include "progression/panel.h"
#include "progression/subtypes.h"

namespace cogtraj::progression {

// The log-likelihood of the scaled scores. Its points are those of coordinates.h.
class Likelihood final : public likelihood::PersonModel {
 public:
  Likelihood(const Panel& panel, const Model& model, const Scalings& scalings,
             const likelihood::Constraints& held, TaskRunner& tasks)
      : PersonModel(held, tune(panel, model), tasks),
        panel_(panel),
        model_(model),
        scalings_(scalings) {}

  likelihood::Evaluation evaluate(const Vector& point, bool with_score_products) const override;
  Matrix scores(const Vector& point) const override;
  Vector estimates(const Vector& point) const override;

  // Raised by tests, for a value so accurate that its differences can check the gradient.
  Index least_nodes = 0;

 private:
  // The grids over a random pace move in small jumps, and intervals make those larger.
  static likelihood::Tuning tune(const Panel& panel, const Model& model) {
    const double roughness = model.random_pace ? (panel.has_families() ? 1e-3 : 1e-4) : 0;
    // Each person's grid over the shift leaves a tiny error, and in a large cohort those add up.
    const double noise = std::max(roughness, 1e-7 * static_cast<double>(panel.layout().people()));
    return {3, 2, 1e-8, 1e-3, 1, std::max(2e-3, 2 * std::sqrt(roughness)), false, noise};
  }

  struct Sums;
  // Given a matrix of scores with a row for every lane, it fills that too.
  Sums sum_people(const Subtypes& subtypes, bool with_products, Matrix* scores) const;

  const Panel& panel_;
  const Model& model_;
  const Scalings& scalings_;
};

}  // namespace cogtraj::progression
