#include "mixture/chain_rule.h"

#include "core/lanes.h"

namespace cogtraj::mixture {

ChainRule::ChainRule(const Pass& pass, const Parameters& parameters, const Vector& point)
    : pass_(pass) {
  links_.reserve(48 * pass.shape.classes);
  for (Index k = 0; k < pass.shape.classes; ++k) link_class(k, parameters.classes[k], point);
  if (!pass.hazards) return;
  for (const auto& [coordinate, parameter, weight] : pass.hazards->links) {
    links_.push_back({coordinate, pass.sum.hazards + parameter, weight});
  }
}

void ChainRule::link_covariance(Index coordinate, Index k, Index row, Index column, double change) {
  const Index entry = pass_.sum.of_class(k) + triangle_index(row, column);
  links_.push_back({coordinate, entry + pass_.sum.square, change});
  links_.push_back({coordinate, entry + pass_.sum.information, -change});
}

void ChainRule::link_class(Index k, const ClassParameters& one, const Vector& point) {
  const Shape& shape = pass_.shape;
  const Index sums = pass_.sum.of_class(k);
  for (Index j = 0; j < shape.own; ++j) {
    for (Index i = 0; i < pass_.cohort.span; ++i) {
      links_.push_back({shape.at[k].mean + j, sums + i, pass_.cohort.mean_map(i, j)});
    }
  }

  double log_slope = 0;
  for (Index level = 0; level < shape.levels; ++level) {
    const Index coordinate = shape.at[k].residual + level;
    log_slope = residual_variance_slope(point[coordinate]) / one.variances[level];
    links_.push_back({coordinate, sums + pass_.sum.excess + level, log_slope / 2});
  }

  Index entry = shape.at[k].factor;
  for (Index a = 0; a < shape.effects; ++a) {
    for (Index b = shape.first_partner(a); b <= a; ++b, ++entry) {
      for (Index i = b; i < shape.effects; ++i) {
        link_covariance(entry, k, a, i, one.scale * one.scale * one.factor(i, b));
      }
      const double growth = (a == b ? 1 : 2) * one.scale * one.factor.row(a).dot(one.factor.row(b));
      if (shape.scales > 0) link_covariance(shape.at[k].scale, k, a, b, growth);
      if (shape.levels > 1) continue;
      link_covariance(shape.at[k].residual, k, a, b, -log_slope * one.scale * growth / 2);
    }
  }

  for (Index j = 0; k > 0 && j < shape.predictors; ++j) {
    links_.push_back({shape.at[k].logits + j, sums + pass_.sum.logits + j, 1});
  }
}

void ChainRule::apply(const LaneArray& sums, Matrix& scores, Index first_row) const {
  const Matrix& shared_map = pass_.cohort.shared_map;
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const ConstSlots<P> from = slice.of(sums);
    const Index row = first_row + slice.first;
    for (Index j = 0; j < shared_map.cols(); ++j) {
      P total = 0;
      for (Index i = 0; i < shared_map.rows(); ++i) {
        total += from[SumLayout::kMultipliers + i] * shared_map(i, j);
      }
      Slots<P>{&scores(row, pass_.shape.shared_at + j)}.add(0, total);
    }
    for (const Link& link : links_) {
      Slots<P>{&scores(row, link.coordinate)}.add(0, from[link.sum] * link.weight);
    }
  });
}

}  // namespace cogtraj::mixture
