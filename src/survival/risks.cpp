#include "survival/risks.h"

#include <array>

#include "survival/history.h"

namespace cogtraj::survival {

namespace {

constexpr Index kEntry = Episodes::kEntry;
constexpr Index kExit = Episodes::kExit;
constexpr Index kFirstNode = Episodes::kFirstNode;

// Adds `weight` times each cause's risk to `sums`. The risk of any event is exact, and the nodes
// only share it out.
template <class P>
COGTRAJ_INLINE void add_risks(const History<P>& history, const P& weight, Slots<P> parts,
                              Slots<P> sums) {
  const P any =
      weight * (1.0 - exp(history.log_event_free(kExit) - history.log_event_free(kEntry)));
  if (history.block.times == kFirstNode) return sums.add(0, any);
  const Index causes = history.form.first_hazards();
  for (Index j = 0; j < causes; ++j) parts.set(j, 0.0);
  const P first = history.log_event_free(kFirstNode);
  P total = 1e-300;
  for (Index t = kFirstNode; t < history.block.times; ++t) {
    const P reached = history.log_weight(t) + min(history.log_event_free(t) - first, P(0.0));
    for (Index j = 0; j < causes; ++j) {
      const P part = exp(max(reached + history.log_hazard(t, j), P(-300.0)));
      parts.add(j, part);
      total += part;
      if (!history.form.illness || j != kWellToIll) continue;
      const P after = history.cumulative(kExit, kIllToDead) - history.cumulative(t, kIllToDead);
      parts.add(kWellToDead, part * (1.0 - exp(-after)));
    }
  }
  for (Index j = 0; j < causes; ++j) sums.add(j, any * (parts[j] / total));
}

// The work on one block of episodes under one draw.
struct RiskTask {
  template <class P>
  COGTRAJ_INLINE P gather(const MatrixView& values, Index first, Index possibility) const {
    std::array<double, P::width> lanes;
    for (Index lane = 0; lane < P::width; ++lane) {
      const Index person = owner[std::min(first + lane, owner.size() - 1)];
      lanes[lane] = values(draw, person * people.count + possibility);
    }
    return P::load(lanes.data());
  }

  // Leaves the risks at the start of `memory`.
  template <class P>
  COGTRAJ_INLINE void run(Index first, Slots<P> memory) const {
    const Index causes = episodes.form.first_hazards();
    const bool of_leads = people.leads.size() > 0;
    for (Index j = 0; j < causes; ++j) memory.set(j, 0.0);
    P total = 0.0, top = Episodes::kImpossible;
    for (Index i = 0; i < people.count; ++i) {
      P weight = gather<P>(people.weights, first, i);
      const History<P> history(episodes, hazards, of_leads ? 0 : i, first, memory.from(2 * causes));
      if (!of_leads || i == 0) history.load();
      if (of_leads) {
        if (sum(weight) < 1e-12) continue;
        history.set_lead(gather<P>(people.leads, first, i));
      } else {
        // The sums so far are rescaled, since every class may be all but gone by then.
        const P own = log(weight) + history.log_event_free(kEntry);
        const P shrink = exp(max(min(top - own, P(0.0)), P(-300.0)));
        top = max(top, own);
        total *= shrink;
        for (Index j = 0; j < causes; ++j) memory.set(j, memory[j] * shrink);
        weight = exp(max(own - top, P(-300.0)));
      }
      total += weight;
      add_risks(history, weight, memory.from(causes), memory);
    }
    for (Index j = 0; j < causes; ++j) memory.set(j, memory[j] / total);
  }

  const Episodes& episodes;
  const Hazards& hazards;
  const Possibilities& people;
  const IntVectorView& owner;
  Index draw;
};

}  // namespace

Matrix risks(const Episodes& episodes, const MatrixView& parameters, const Possibilities& people,
             const IntVectorView& owner, TaskRunner& runner) {
  const Index causes = episodes.form.first_hazards(), size = episodes.form.size();
  Matrix result(parameters.cols(), owner.size() * causes);
  runner.for_each_range(owner.size(), 16 * kLanes, [&](Index begin, Index end) {
    LaneArray memory(2 * causes + history_size(episodes));
    for (Index draw = 0; draw < parameters.cols(); ++draw) {
      runner.checkpoint();
      const Hazards hazards(
          episodes.form, MatrixView(parameters.col(draw).data(), size, parameters.rows() / size));
      const RiskTask task{episodes, hazards, people, owner, draw};
      for (Index first = begin; first < end; first += kLanes) {
        for_each_slice([&](auto slice)
                           COGTRAJ_KERNEL { task.run(first + slice.first, slice.of(memory)); });
        for (Index i = 0; i < std::min(kLanes, end - first) * causes; ++i) {
          result(draw, first * causes + i) =
              std::clamp(memory[i % causes].person[i / causes], 0.0, 1.0);
        }
      }
    }
  });
  return result;
}

}  // namespace cogtraj::survival
