#include "likelihood/multistart.h"

#include <algorithm>

namespace cogtraj::likelihood {

namespace {

// A round goes on to its next best start, so many times, if one ends in a flaw.
constexpr std::size_t kFinishesPerRound = 3;
// Log-likelihoods that differ by less are taken to be of one maximum.
constexpr double kSameMaximum = 0.01;

}  // namespace

std::vector<Solution> Multistart::run(Index number, Index patience) const {
  RandomStream draws = random.child(number);
  std::vector<Solution> finished;
  Solution best;
  for (Index round = 0, failures = -1; failures < patience; ++round) {
    std::vector<Solution> leaders;
    for (Index start = 0; start < plan.round_size; ++start) {
      const Solution tried = find_maximum(model, starts(number, round, best.point, draws),
                                          {plan.short_iterations, 1e-3});
      const auto is_worse = [&](const Solution& other) { return tried.beats(other); };
      leaders.insert(std::find_if(leaders.begin(), leaders.end(), is_worse), tried);
      if (leaders.size() > kFinishesPerRound) leaders.pop_back();
    }
    for (const Solution& leader : leaders) {
      finished.push_back(find_maximum(model, leader.point, plan.final_run));
      finished.back().varied = best.flaw == Flaw::kNone;
      if (finished.back().flaw == Flaw::kNone) break;
    }
    const Solution& found = finished.back();
    const bool gains =
        found.flaw == Flaw::kNone && found.log_likelihood > best.log_likelihood + kSameMaximum;
    failures = gains ? 0 : failures + 1;
    if (gains) best = found;
  }
  return finished;
}

}  // namespace cogtraj::likelihood
