#include "progression/likelihood.h"

#include <array>
#include <vector>

#include "progression/scores.h"

namespace cogtraj::progression {

namespace {

// One in the lanes that hold a person, and zero in those that pad the last pack.
template <class P>
COGTRAJ_INLINE P occupied_lanes(Index first_person, Index people) {
  constexpr std::array<double, kLanes> kLane{0, 1, 2, 3, 4, 5, 6, 7};
  return select(P::load(kLane.data()) - static_cast<double>(people - first_person), P(1.0), P(0.0));
}

struct Effort {
  Index nodes = 0;
  bool resolved = true;
};

// Fills `totals` with the value, the gradient and, if it has room, the outer scores' lower triangle
// by rows.
template <class P>
COGTRAJ_INLINE Effort sum_task(const Panel& panel, const Parameters& parameters, Index task,
                               const TaskRunner& runner, double* totals, Index count) {
  const Index size = parameters.model.size();
  ShiftPosterior<P> posterior(parameters, panel, panel.most_visits(task), runner);
  PersonScores<P> person_scores(parameters.model, panel.columns(), panel.most_visits(task));
  AlignedArray<P> sums(count);
  Effort effort;
  for_each_pack<P>(panel, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
    posterior.load(window);
    posterior.integrate();
    effort.nodes += P::width * posterior.grid.count();
    effort.resolved = effort.resolved && posterior.grid.resolved();
    const AlignedArray<P>& scores = person_scores.compute(posterior);
    const P occupied = occupied_lanes<P>(window.first_person, panel.layout().people());
    sums[0] += occupied * posterior.log_likelihood();
    for (Index row = 0, cell = size + 1; row < size; ++row) {
      const P score = occupied * scores[row];
      sums[row + 1] += score;
      if (cell == count) continue;
      for (Index column = 0; column <= row; ++column) sums[cell++] += score * scores[column];
    }
  });
  for (Index i = 0; i < count; ++i) totals[i] = sum(sums[i]);
  return effort;
}

}  // namespace

Likelihood log_likelihood(const Panel& panel, const Parameters& parameters, bool with_outer_scores,
                          TaskRunner& runner) {
  const Index size = parameters.model.size();
  const Index count = 1 + size + (with_outer_scores ? triangle_size(size) : 0);
  Matrix by_task(count, panel.tasks());
  std::vector<Effort> efforts(panel.tasks());
  runner.for_each(panel.tasks(), [&](Index task) {
    double* const totals = by_task.col(task).data();
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      efforts[task] = sum_task<decltype(lanes)>(panel, parameters, task, runner, totals, count);
    });
  });

  const Vector totals = by_task.rowwise().sum();
  Likelihood result{totals[0], totals.segment(1, size), {}, true, 0};
  for (const Effort& effort : efforts) {
    result.resolved = result.resolved && effort.resolved;
    result.nodes +=
        static_cast<double>(effort.nodes) / static_cast<double>(padded(panel.layout().people()));
  }
  if (with_outer_scores)
    result.outer_scores = unpack_symmetric(totals.tail(count - size - 1), size);
  return result;
}

}  // namespace cogtraj::progression
