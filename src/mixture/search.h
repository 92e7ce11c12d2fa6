#pragma once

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

  // A proper solution beats any flawed one.
  bool beats(const Solution& other) const {
    const bool proper = flaw == Flaw::kNone;
    return proper != (other.flaw == Flaw::kNone) ? proper : log_likelihood > other.log_likelihood;
  }
};

// The starts are dealt into `finals` heats. Each start gets a short run, and the best of each heat
// is run to convergence, so heats are independent tasks.
struct SearchPlan {
  Index starts;
  Index finals;
  Index opening_heats;  // the later ones vary the best solution of these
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

class Search {
 public:
  Search(const Likelihood& likelihood, const SearchPlan& plan, const Vector& one_class_point,
         const RandomStream& random);

  // A heat's finished runs: it goes on to its next best start if one ends in a flaw. Its starts
  // vary `base`, which may be null. If that has too few classes, only every other heat uses it.
  std::vector<Solution> run_heat(Index heat, const Parameters* base) const;

 private:
  Solution short_run(Parameters start) const;

  const Likelihood& likelihood_;
  const SearchPlan& plan_;
  const StartMaker maker_;
  const RandomStream random_;
};

}  // namespace cogtraj::mixture
