#include "progression/forecast.h"
#include "progression/posterior.h"

namespace cogtraj::progression {

namespace {

// A grid that had to be finer than the result is pooled into it.
template <class P>
COGTRAJ_INLINE void write_leads(const ShiftPosterior<P>& posterior, Index people, Index point,
                                Index count, Leads& result) {
  const Parameters& parameters = posterior.parameters;
  const P stage = posterior.stage(0) + parameters.mean_lead();
  const Index nodes = posterior.grid.count(), first = posterior.window.first_person;
  for (Index node = 0; node < nodes; ++node) {
    const P lead = stage + parameters[parameters.model.shift] * posterior.grid.node(node);
    const P weight = posterior.grid.weight(node) + 1e-100;
    for (int lane = 0; lane < std::min<Index>(P::width, people - first); ++lane) {
      const Index column = (first + lane) * count + node * count / nodes;
      result.values(point, column) += weight[lane] * lead[lane];
      result.weights(point, column) += weight[lane];
    }
  }
}

}  // namespace

Leads posterior_leads(const Panel& panel, const Model& model, const MatrixView& points, Index count,
                      TaskRunner& runner) {
  const Index people = panel.layout().people();
  Leads result{Matrix::Zero(points.cols(), people * count),
               Matrix::Zero(points.cols(), people * count)};
  runner.for_each(panel.tasks(), [&](Index task) {
    for (Index point = 0; point < points.cols(); ++point) {
      const Parameters parameters(model, points.col(point));
      const std::vector<family::Limits> limits = panel.limits(parameters);
      vectorised([&](auto lanes) COGTRAJ_KERNEL {
        using P = decltype(lanes);
        ShiftPosterior<P> posterior(parameters, panel, limits, panel.most_visits(task), runner);
        for_each_pack<P>(panel, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
          posterior.load(window);
          posterior.integrate(count);
          write_leads(posterior, people, point, count, result);
        });
      });
    }
  });
  result.values.array() /= result.weights.array();
  return result;
}

}  // namespace cogtraj::progression
