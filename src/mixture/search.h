#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/random.h"
#include "mixture/flaws.h"
#include "mixture/likelihood.h"
#include "mixture/starts.h"

namespace cogtraj::mixture {

struct Solution {
  Vector point;
  double log_likelihood;
  Flaw flaw;
  bool converged;
  // Whether its start was made from another solution of the same search.
  bool varied = false;

  // A proper solution beats any flawed one.
  bool beats(const Solution& other) const {
    const bool proper = flaw == Flaw::kNone;
    return proper != (other.flaw == Flaw::kNone) ? proper : log_likelihood > other.log_likelihood;
  }
};

struct SearchPlan {
  // Each of a heat's starts gets a short run, and the best of them is run to convergence.
  Index heat_size;
  int em_iterations;
  int short_iterations;
  int max_iterations;
  Standards standards;
};

// Quasi-Newton steps, until one more would gain less than `tolerance`. The default is close enough
// to rank solutions.
Solution finish(const Likelihood& likelihood, const SearchPlan& plan, const Vector& point,
                double tolerance = 1e-6);

// The same from an earlier solution, whose variances may be at zero.
Solution refit(const Likelihood& likelihood, const SearchPlan& plan, const Vector& solution);

Solution fit_one_class(const Likelihood& likelihood, const SearchPlan& plan);

// Independent searches for the highest maximum, each known by its number.
class Search {
 public:
  // Every other search begins by adding classes to `base`, if there is one.
  Search(const Likelihood& likelihood, const SearchPlan& plan, const Vector& one_class_point,
         std::optional<Parameters> base, const RandomStream& random);

  // A search's finished runs. Its first heat starts afresh. Later ones vary its best solution,
  // until `patience` of them in a row have found nothing higher.
  std::vector<Solution> run(Index number, Index patience) const;

 private:
  // A heat's finished runs: it goes on to its next best start if one ends in a flaw.
  std::vector<Solution> run_heat(const std::function<Parameters()>& draw_start) const;
  Solution short_run(Parameters start) const;

  const Likelihood& likelihood_;
  const SearchPlan& plan_;
  const StartMaker maker_;
  const std::optional<Parameters> base_;
  const RandomStream random_;
};

}  // namespace cogtraj::mixture
