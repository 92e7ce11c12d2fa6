#include <algorithm>
#include <cmath>

#include "progression/forecast.h"
#include "progression/person_integral.h"

namespace cogtraj::progression {

namespace {

// A collector of the leads at every node.
template <class P>
class LeadNodes {
 public:
  COGTRAJ_INLINE void add(Index k, const ShiftPosterior<P>& posterior, const P& log_weight) {
    const Parameters& parameters = posterior.parameters;
    one_grid_ = nodes_.empty() && !posterior.model.random_pace;
    const P centre = posterior.stage(0) + parameters.mean_lead() + posterior.clock.shift();
    for (Index node = 0; node < posterior.grid.count(); ++node) {
      nodes_.push_back({centre + parameters[parameters.model.shift] * posterior.grid.node(node),
                        posterior.grid.weight(node), log_weight, k});
    }
  }

  // Pools the nodes into `count` for each person.
  COGTRAJ_INLINE void write(PersonIntegral<P>& integral, Index first, Index people, Index point,
                            Index count, Leads& result) {
    for (Node& node : nodes_) node.weight *= integral.share(node.subtype, node.log_weight);
    for (int lane = 0; lane < std::min<Index>(P::width, people - first); ++lane) {
      if (one_grid_) {
        merge(lane, point, (first + lane) * count, count, result);
        continue;
      }
      double mean = 0, variance = 0;
      for (const Node& node : nodes_) mean += node.weight[lane] * node.lead[lane];
      for (const Node& node : nodes_)
        variance += node.weight[lane] * std::pow(node.lead[lane] - mean, 2);
      pool(lane, mean, std::sqrt(variance) + 1e-12, point, (first + lane) * count, count, result);
    }
    nodes_.clear();
  }

 private:
  struct Node {
    P lead, weight, log_weight;
    Index subtype;
  };

  // One grid is in order, so neighbours are merged if it had to be finer than the result.
  void merge(int lane, Index point, Index start, Index count, Leads& result) const {
    const auto size = static_cast<Index>(nodes_.size());
    for (Index i = 0; i < size; ++i) {
      const double weight = nodes_[i].weight[lane] + 1e-100;
      result.values(point, start + i * count / size) += weight * nodes_[i].lead[lane];
      result.weights(point, start + i * count / size) += weight;
    }
    result.values.row(point).segment(start, count).array() /=
        result.weights.row(point).segment(start, count).array();
  }

  // Of several grids, each node is shared between its two neighbours on an even grid, so that the
  // result changes smoothly with the point. The grid is then moved and shrunk to restore the mean
  // and the SD.
  void pool(int lane, double mean, double sd, Index point, Index start, Index count,
            Leads& result) const {
    constexpr double kReach = 7;
    const double last = static_cast<double>(count - 1);
    Vector weights = Vector::Constant(count, 1e-100);
    for (const Node& node : nodes_) {
      const double place = std::fmax(
          std::fmin(((node.lead[lane] - mean) / (2 * kReach * sd) + 0.5) * last, last - 1e-9), 0);
      const auto below = static_cast<Index>(place);
      weights[below] += node.weight[lane] * (1 - place + static_cast<double>(below));
      weights[below + 1] += node.weight[lane] * (place - static_cast<double>(below));
    }
    Vector grid = Vector::LinSpaced(count, 0, last);
    grid.array() -= grid.dot(weights) / weights.sum();
    result.weights.row(point).segment(start, count) = weights;
    result.values.row(point).segment(start, count) =
        mean + sd / std::sqrt(grid.cwiseAbs2().dot(weights) + 1e-30) * grid.array();
  }

  AlignedArray<Node> nodes_;
  bool one_grid_ = true;
};

}  // namespace

Leads posterior_leads(const Panel& panel, const Model& model, const MatrixView& points, Index count,
                      TaskRunner& runner) {
  const Index people = panel.layout().people();
  Leads result{Matrix::Zero(points.cols(), people * count),
               Matrix::Zero(points.cols(), people * count)};
  runner.for_each(panel.tasks(), [&](Index task) {
    for (Index point = 0; point < points.cols(); ++point) {
      const Subtypes subtypes(model, points.col(point));
      const std::vector<family::Limits> limits = panel.limits(subtypes.parameters[0]);
      vectorised([&](auto lanes) COGTRAJ_KERNEL {
        using P = decltype(lanes);
        PersonIntegral<P> integral(subtypes, panel, limits, panel.most_visits(task), runner);
        LeadNodes<P> nodes;
        for_each_pack<P>(panel, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
          integral.run(window, {model.random_pace ? 0 : count, 0}, nodes);
          nodes.write(integral, window.first_person, people, point, count, result);
        });
      });
    }
  });
  return result;
}

}  // namespace cogtraj::progression
