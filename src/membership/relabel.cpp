#include "membership/relabel.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "membership/visit_factors.h"

namespace cogtraj::membership {

Matrix slowest_first(const Panel& panel, const Matrix& parameters, bool highest) {
  const Model& model = panel.model;
  const double sign = highest ? -1 : 1;
  std::vector<std::pair<double, Index>> speeds;
  for (Index k = 0; k < model.profiles; ++k) {
    const double offset =
        highest ? parameters.col(k).segment(model.gap(1), model.states - 2).sum() : 0;
    Lanes result;
    for_each_slice([&](auto slice) COGTRAJ_KERNEL {
      for (const Block& block : panel.blocks) {
        for (Index visit = 0; visit < block.visits; ++visit) {
          const auto logit =
              first_logit(slice, &parameters(0, k), &block.terms[visit * model.terms], model.terms);
          const auto seen = slice(block.reached[visit * model.states]);
          slice.add(result, seen / (1 + exp(sign * (logit - offset))));
        }
      }
    });
    speeds.emplace_back(total(result), k);
  }
  std::sort(speeds.begin(), speeds.end());
  Matrix sorted(parameters.rows(), model.profiles);
  for (Index k = 0; k < model.profiles; ++k) sorted.col(k) = parameters.col(speeds[k].second);
  return sorted;
}

}  // namespace cogtraj::membership
