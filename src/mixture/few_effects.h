#pragma once

#include "core/aligned_array.h"
#include "mixture/latent_density.h"
#include "mixture/panel.h"

namespace cogtraj::mixture {

// The density of a panel with Q standard effects and no serial part.
template <class P, int Q>
class FewEffects {
 public:
  using Score = LatentVisit<P, Q>;

  COGTRAJ_INLINE FewEffects(const LatentPass& pass, Index most_visits)
      : pass_(pass), layout_(pass.model.layout), spare_(layout_.panel * most_visits) {}

  // Returns its log, without the Jacobians of points. Adds the gradient in the loadings, and what
  // is wanted of the class.
  COGTRAJ_INLINE P run(const Panel<P, Score>& panel, const ResultColumns<P>& wanted) {
    for_each_column(panel, [&](Index m, Index j, Index at) COGTRAJ_KERNEL {
      for (Index v = 0; v < panel.pack.visits; ++v) {
        std::array<P, Q>& loadings = panel.score(m, v).loadings;
        COGTRAJ_UNROLLED for (int b = 0; b < Q; ++b) {
          loadings[b] =
              (j > 0 ? loadings[b] : 0.0) + panel.pack.columns(v)[j] * panel.values[at + b];
        }
      }
    });
    const bool has_intervals = panel.pack.has_intervals(panel.first, layout_.panel);
    LatentDensity<P, Q> density(&panel.score(panel.first, 0), layout_.panel * panel.pack.visits,
                                has_intervals);
    density.propagate(pass_.accuracy.tolerance);
    if (Q > 0 && pass_.accuracy.rule != nullptr && has_intervals)
      density.integrate(*pass_.accuracy.rule, spare_.data());
    for_each_column(panel, [&](Index m, Index j, Index at) COGTRAJ_KERNEL {
      std::array<P, Q> totals{};
      for (Index v = 0; v < panel.pack.visits; ++v) {
        COGTRAJ_UNROLLED for (int b = 0; b < Q; ++b) {
          totals[b] += panel.pack.columns(v)[j] * panel.score(m, v).on_loadings[b];
        }
      }
      for (int b = 0; b < Q; ++b) panel.gradient.add(at + b, totals[b]);
    });
    if (pass_.wanted == Wanted::kEffects) store_effects(panel, density, wanted);
    return density.log_density;
  }

 private:
  // Calls `use(outcome, random column, position of its loadings)`.
  template <class Use>
  COGTRAJ_INLINE void for_each_column(const Panel<P, Score>& panel, const Use& use) const {
    for (Index m = panel.first; m < panel.end; ++m) {
      for (Index j = 0; j < layout_.random; ++j) use(m, j, layout_.loading(m, j));
    }
  }

  COGTRAJ_INLINE void store_effects(const Panel<P, Score>& panel,
                                    const LatentDensity<P, Q>& density,
                                    const ResultColumns<P>& to) const {
    for_each_column(panel, [&](Index m, Index j, Index at) COGTRAJ_KERNEL {
      for (int b = 0; b < Q; ++b) {
        to.add(m * layout_.random + j, panel.values[at + b] * density.mean[b]);
        P image = 0.0;
        for (int a = 0; a < Q; ++a) image += panel.values[at + a] * density.covariance[a][b];
        for (Index i = 0; i <= j && pass_.shape.packs(); ++i) {
          to.add(Q + triangle_index(j, i), image * panel.values[layout_.loading(m, i) + b]);
        }
      }
    });
  }

  const LatentPass& pass_;
  const ExpansionLayout& layout_;
  AlignedArray<Score> spare_;
};

}  // namespace cogtraj::mixture
