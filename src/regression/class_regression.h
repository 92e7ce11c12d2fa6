#pragma once

#include <cstdint>
#include <optional>

#include "likelihood/person_model.h"
#include "survival/coordinates.h"
#include "survival/episodes.h"

// The second step of a two-step regression: what a first fit says of each person's class is held,
// and the classes' predictors and any further outcome are estimated.

namespace cogtraj::regression {

// R's `class_outcome_kinds` lists these in the same order.
enum class Kind : std::uint8_t { kNone, kNormal, kBinary, kEvent };

// A row per person.
struct People {
  // A column per class: the log-likelihood of the first fit's data, and the log probability of
  // having entered that fit's cohort.
  MatrixView log_densities;
  MatrixView log_entries;
  MatrixView predictors;
  VectorView weights;
  VectorView outcome;
  MatrixView covariates;
  std::optional<survival::FollowUp> follow_up;
};

// Its coordinates are the rows of a table. The first class has no "membership" or "contrast"; a
// normal outcome has a "log_variance" for each class; and the covariates have "effect"s.
class ClassRegression final : public likelihood::PersonModel {
 public:
  ClassRegression(const ParameterTable& table, Kind kind, const People& people,
                  const std::optional<survival::HazardScaling>& hazards, TaskRunner& tasks);

  likelihood::Evaluation evaluate(const Vector& point, bool with_score_products) const override;
  Matrix scores(const Vector& point) const override;
  Vector estimates(const Vector& point) const override { return point; }

 private:
  class Kernel;

  struct Positions {
    Index logits, contrast, log_variance;
  };

  // A row for each lane of these blocks: its scores and then its log-likelihood, all weighted.
  Matrix run(const Vector& point, Index first, Index last) const;

  Kind kind_;
  Index people_, classes_, predictors_, covariates_, effects_at_;
  std::vector<Positions> at_;
  survival::HazardLayout hazards_at_;
  const std::optional<survival::HazardScaling>& hazards_;
  std::optional<survival::Episodes> episodes_;
  // A block's slots are the weight, the outcome, and then the columns of People in their order.
  std::vector<LaneArray> blocks_;
};

}  // namespace cogtraj::regression
