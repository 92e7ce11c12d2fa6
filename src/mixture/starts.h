#pragma once

#include <cstdint>

#include "core/random.h"
#include "mixture/likelihood.h"

namespace cogtraj::mixture {

// Lifts variances and hazards that are at zero, since a search that starts there would stay there.
void leave_boundaries(const Shape& shape, Parameters& parameters);

// Where a new class goes.
enum class Move : std::uint8_t {
  kSplit,     // beside a class, which gives it half of its people
  kOutlying,  // at a person who is far from the mean
  kTight,     // at any person, with few members and small variances
};
constexpr Index kMoves = 3;

// Draws starting values. Everything is relative to the one-class fit, so it needs no tuning.
class StartMaker {
 public:
  StartMaker(const Likelihood& likelihood, const Vector& one_class_point);
  // It refers to its own members.
  StartMaker(const StartMaker&) = delete;
  StartMaker& operator=(const StartMaker&) = delete;

  // Every class is put near the trajectory of a random person.
  Parameters fresh(RandomStream& random) const;

  // Adds classes to `base` until there are enough. If it has enough, one is taken out first.
  Parameters vary(Parameters base, Move move, RandomStream& random) const;

 private:
  // How far a random person's trajectory is from the mean: the furthest of `candidates`.
  Vector deviation(Index candidates, RandomStream& random) const;
  void scatter_variances(ClassParameters& one, RandomStream& random) const;
  void add_class(Parameters& parameters, Move move, RandomStream& random) const;

  const Shape shape_;
  const Likelihood one_class_;
  const Parameters single_;
  const std::function<PersonTerms(Index)> person_terms_;
};

}  // namespace cogtraj::mixture
