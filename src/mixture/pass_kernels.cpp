// The instances of the kernel.

#include "mixture/block_kernel.h"
#include "mixture/pass.h"

namespace cogtraj::mixture {

namespace {

template <int Q, Index MaxSpan>
void run_blocks(const Pass& pass, Index first, Index last, LaneArray& sums, LaneArray& scratch) {
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index block = first; block < last; ++block) {
      for (Index lane = 0; lane < kLanes; lane += P::width) {
        BlockKernel<P, Q, MaxSpan>(pass, pass.cohort.blocks[block], {lane}, sums, scratch).run();
      }
    }
  });
}

template <Index MaxSpan>
constexpr std::array kKernels{&run_blocks<0, MaxSpan>, &run_blocks<1, MaxSpan>,
                              &run_blocks<2, MaxSpan>, &run_blocks<3, MaxSpan>};

}  // namespace

void Pass::run(Index first, Index last, LaneArray& sums, LaneArray& scratch) const {
  const auto& kernels = cohort.span == kUsualSpan ? kKernels<kUsualSpan> : kKernels<kWidestSpan>;
  const auto kernel = kernels.at(shape.effects);
  if (!cohort.events || !hazards) return kernel(*this, first, last, sums, scratch);
  const survival::ClassEvents events{cohort.events->episodes, hazards->hazards};
  for (Index block = first; block < last; ++block) {
    events.open(block, &scratch[memory.events]);
    kernel(*this, block, block + 1, sums, scratch);
    if (!wants_shared_gradient) continue;
    events.close(block, &scratch[memory.events], &sums[sum.hazards], events.episodes.form.size());
  }
}

}  // namespace cogtraj::mixture
