#pragma once

#include "core/normal_mixture.h"
#include "core/quadrature.h"

namespace cogtraj::progression {

// A quantity that is normal at each node of a quadrature grid, and so a mixture of normals overall.
template <class P>
class NodeMixture : public NormalMixture<P> {
 public:
  // `means` has one value per node, `stride` apart.
  COGTRAJ_INLINE void assign(const NormalQuadrature<P>& grid, const P* means, Index stride,
                             const P& variance) {
    const P sd = square_root(variance);
    this->clear();
    for (Index node = 0; node < grid.count(); ++node) {
      const P weight = grid.weight(node);
      if (sum(weight) < 1e-7) continue;
      // A part is widened to meet its neighbour, or the mixture would be a comb.
      const P gap = means[(node > 0 ? node - 1 : 1) * stride] - means[node * stride];
      this->add(weight, means[node * stride], max(sd, 0.5 * abs(gap)));
    }
  }
};

}  // namespace cogtraj::progression
