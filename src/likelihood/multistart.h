#pragma once

#include <functional>
#include <vector>

#include "core/random.h"
#include "likelihood/driver.h"

namespace cogtraj::likelihood {

// A model's random start for a round of a search. `best` is that search's best point, or empty.
using Starts =
    std::function<Vector(Index search, Index round, const Vector& best, RandomStream& random)>;

struct SearchPlan {
  // Each of a round's starts gets a short run, and the best of them is run to convergence.
  Index round_size;
  int short_iterations;
  Stopping final_run;
};

// Independent searches for the highest maximum, each known by its number.
struct Multistart {
  const PersonModel& model;
  Starts starts;
  SearchPlan plan;
  RandomStream random;

  // A search's finished runs. It ends when `patience` rounds in a row have found nothing higher.
  std::vector<Solution> run(Index number, Index patience) const;
};

}  // namespace cogtraj::likelihood
