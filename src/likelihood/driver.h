#pragma once

#include <limits>

#include "likelihood/person_model.h"

// Maximum likelihood from one start, for any person model and under its constraints.

namespace cogtraj::likelihood {

struct Stopping {
  int max_iterations;
  // A run has converged once a further step would gain less than this.
  double tolerance;
};

struct Solution {
  Vector point;
  double log_likelihood = -std::numeric_limits<double>::infinity();
  Flaw flaw = Flaw::kFailed;
  bool converged = false;
  // Whether every integral reached its accuracy.
  bool accurate = true;
  int evaluations = 0;
  Index free_parameters = 0;
  // Whether its start was made from another solution of the same search.
  bool varied = false;

  // A proper solution beats any flawed one.
  bool beats(const Solution& other) const {
    const bool proper = flaw == Flaw::kNone;
    return proper != (other.flaw == Flaw::kNone) ? proper : log_likelihood > other.log_likelihood;
  }
};

// The observed information, in feasible directions that make it diagonal. It is empty if it could
// not be computed.
struct Information {
  // A column each, of a length at which a well-determined one has a curvature of order one.
  Matrix directions;
  Vector curvatures;
  // Each person's weighted score in each direction, if asked for.
  Matrix scores;
  // The gain in log-likelihood that a Newton step would bring.
  double gain = std::numeric_limits<double>::infinity();
  // Whether it shows a maximum, with no flat direction.
  bool confirmed = false;
};

// The likelihood is flat in a direction with less curvature. R's `least_information` is the same.
constexpr double kLeastInformation = 1e-6;

struct Estimate {
  Solution solution;
  Information information;
};

Solution find_maximum(const PersonModel& model, const Vector& start, const Stopping& stopping);

// The same, going on until the observed information confirms it or nothing more is gained.
Estimate confirm_maximum(const PersonModel& model, const Vector& start, const Stopping& stopping,
                         bool with_scores);

}  // namespace cogtraj::likelihood
