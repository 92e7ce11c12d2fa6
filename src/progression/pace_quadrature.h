#pragma once

#include "core/aligned_array.h"
#include "core/simd.h"

namespace cogtraj::progression {

// The trapezoid rule over a standardised random pace, for a different integrand in each lane.
//
// Each node is itself an integral, so none is thrown away. A coarse grid runs out from zero until
// the integrand has died away. Then, for the lanes that need it, midpoints are added where the mass
// is, until the new nodes agree with the old. All of a lane's nodes have the same weight.
template <class P>
class PaceQuadrature {
 public:
  // The integrand is ignored where its log is this far below the top.
  static constexpr double kDepth = 14;
  // The log of the integrand in a lane that is sitting a node out.
  static constexpr double kUnused = -1e30;

  // `log_height(y, unused)` may ignore the lanes in which `unused` is below zero. The result has at
  // least `least_count` nodes where the mass is.
  template <class Height>
  COGTRAJ_INLINE void integrate(const Height& log_height, Index least_count) {
    nodes_.clear();
    top = kUnused;
    step = kFirstStep;
    const auto visit = [&](const P& y, const P& unused, bool is_new) COGTRAJ_KERNEL {
      const P height = select(unused, P(kUnused), log_height(y, unused));
      top = max(top, height);
      nodes_.push_back({y, height, is_new});
      return height;
    };
    const P centre = visit(0.0, 1.0, false);
    for (const double side : {kFirstStep, -kFirstStep}) {
      P last = centre;
      for (int i = 1; i <= kMostSteps; ++i) {
        const P height = visit(i * side, 1.0, i % 2 == 1);
        if (!any_negative(min(top - kDepth - height, last - height))) break;
        last = height;
      }
    }
    P settled = -1.0;
    for (int level = 0; level < kMostLevels; ++level) {
      const Mass mass = weigh();
      // Below zero in the lanes that are done.
      const P done = max(mass.disagreement, static_cast<double>(least_count) - 0.5 - mass.cells);
      settled = level == 0 ? done : select(settled, settled, done);
      resolved = !any_negative(-settled);
      if (resolved || level + 1 == kMostLevels) return;
      for (Node& node : nodes_) node.is_new = false;
      const P count = select(settled, P(0.0), mass.cells);
      for (double i = 0.5; any_negative(i - count); ++i)
        visit(mass.low + i * step, count - i, true);
      step = select(settled, step, 0.5 * step);
    }
  }

  // The logs of the sum of the integrand over the nodes, and of its highest value.
  P log_total = 0.0, top = 0.0;
  P step = 0.0;
  bool resolved = true;

 private:
  static constexpr double kFirstStep = 0.75;
  static constexpr int kMostSteps = 40, kMostLevels = 9;
  // The relative gap allowed between the new nodes and the old. The error of both together is about
  // its square or, for a normal integrand, its fourth power.
  static constexpr double kAgreement = 5e-3;

  struct Node {
    P y, height;
    bool is_new;
  };

  // It lies in so many cells of the grid from `low` on. The disagreement is below zero if allowed.
  struct Mass {
    P low, cells, disagreement;
  };

  // The means are compared as well as the sums, since either can agree by luck.
  COGTRAJ_INLINE Mass weigh() {
    P total = 0.0, gap = 0.0, moment = 0.0, moment_gap = 0.0, square = 0.0, low = 1e3, high = -1e3;
    for (const Node& node : nodes_) {
      const P depth = node.height - top, weight = exp(max(depth, P(-100.0)));
      const double sign = node.is_new ? 1 : -1;
      total += weight, gap += sign * weight;
      moment += node.y * weight, moment_gap += sign * node.y * weight;
      square += node.y * node.y * weight;
      low = select(depth + kDepth, low, min(low, node.y));
      high = select(depth + kDepth, high, max(high, node.y));
    }
    log_total = top + log(total);
    const P mean = moment / total, tilt = moment_gap - mean * gap, allowed = kAgreement * total;
    const P variance = max(square / total - mean * mean, step * step);
    const P disagreement = gap * gap + 0.3 * tilt * tilt / variance - allowed * allowed;
    return {low - step, min((high - low) / step + 2.0, P(1e3)), disagreement};
  }

  AlignedArray<Node> nodes_;
};

}  // namespace cogtraj::progression
