#include "mixture/latent_pass.h"

#include "core/pack_pair.h"
#include "mixture/few_effects.h"
#include "mixture/latent_kernel.h"
#include "mixture/many_effects.h"

namespace cogtraj::mixture {

namespace {

// For a negative Q, any number of effects.
template <int Q>
void run_latent_blocks(const LatentPass& pass, Index first, Index most_visits, Matrix& result) {
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = Paired<decltype(lanes)>;
    using Density = std::conditional_t<(Q < 0), ManyEffects<P>, FewEffects<P, std::max(Q, 0)>>;
    LatentKernel<P, Density> kernel(pass, result, most_visits);
    for (Index row = 0; row < result.rows(); row += P::width) kernel.run(first * kLanes + row, row);
  });
}

}  // namespace

bool has_few_effects(const Shape& shape) {
  return shape.serials == 0 && ExpansionLayout(shape, false).effects <= kFewEffects;
}

LatentPass::LatentPass(const Shape& model_shape, const Scaling& model_scaling,
                       const LatentCohort& visits, const PackedEvents* events, const Vector& point,
                       const Accuracy& needed, Wanted output)
    : shape(model_shape),
      scaling(model_scaling),
      cohort(visits),
      accuracy(needed),
      wanted(output),
      model(shape, scaling, point, wanted == Wanted::kSums),
      prior(decode(shape, point).logits()),
      log_units(scaling.units.array().log()),
      limits(shape.outcomes),
      episodes(events != nullptr ? &events->episodes : nullptr) {
  const Vector links = point.segment(shape.link_at, shape.links);
  for (Index m = 0; m < shape.outcomes; ++m) {
    const std::optional<family::Scores>& scores = cohort.scores[m];
    if (scores) limits[m] = scores->limits(scaling.link_of(m, links), 0, scaling.units[m]);
  }
  if (events != nullptr) hazards.emplace(events->scaling, shape.hazards, point);
}

Index LatentPass::class_column(Index k, Index most_visits) const {
  const ExpansionLayout& layout = model.layout;
  const std::array<Index, 4> widths{
      0, shape.outcomes * layout.random + (shape.packs() ? triangle_size(shape.effects) : 0),
      layout.class_size() + triangle_size(shape.outcomes * layout.own),
      2 * shape.outcomes * most_visits};
  return value_column() + 1 + k * (1 + widths.at(static_cast<std::size_t>(wanted)));
}

Matrix LatentPass::run(Index first, Index last) const {
  constexpr std::array kKernels{&run_latent_blocks<-1>, &run_latent_blocks<0>,
                                &run_latent_blocks<1>, &run_latent_blocks<2>,
                                &run_latent_blocks<3>};
  const bool few = shape.packs() ||
                   (cohort.has_intervals && wanted <= Wanted::kEffects && has_few_effects(shape));
  const Index visits = most_visits(first, last);
  Matrix result = Matrix::Zero((last - first) * kLanes, class_column(shape.classes, visits));
  kKernels.at(few ? model.layout.effects + 1 : 0)(*this, first, visits, result);
  return result;
}

}  // namespace cogtraj::mixture
