#include "survival/class_events.h"

#include "survival/history.h"

namespace cogtraj::survival {

namespace {

// Calls `use(history, exchange, k, lane)` for each class of each slice of a block.
template <class Use>
void for_each_class(const ClassEvents& events, Index block, Lanes* memory, const Use& use) {
  const Index classes = events.hazards.classes();
  const Index size = history_size(events.episodes);
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    const Slots<P> all{&memory->person[slice.first]};
    for (Index k = 0; k < classes; ++k) {
      use(History<P>(events.episodes, events.hazards, k, block * kLanes + slice.first,
                     all.from(classes * ClassEvents::kPerClass + k * size)),
          all.from(k * ClassEvents::kPerClass), k, slice.first);
    }
  });
}

}  // namespace

Index ClassEvents::memory_size(const Episodes& episodes, Index classes) {
  return classes * (kPerClass + history_size(episodes));
}

void ClassEvents::open(Index block, Lanes* memory) const {
  for_each_class(*this, block, memory,
                 [](const auto& history, auto exchange, Index, Index) COGTRAJ_KERNEL {
                   history.load();
                   exchange.set(kLikelihood, history.log_likelihood());
                   exchange.set(kEntry, history.log_event_free(Episodes::kEntry));
                 });
}

void ClassEvents::close(Index block, Lanes* memory, Lanes* gradient, Index stride) const {
  for_each_class(*this, block, memory,
                 [&](const auto& history, auto exchange, Index k, Index lane) COGTRAJ_KERNEL {
                   history.differentiate(exchange[kShare]);
                   history.differentiate_entry(exchange[kEntryShare]);
                   history.add_gradient({&gradient[k * stride].person[lane]});
                 });
}

}  // namespace cogtraj::survival
