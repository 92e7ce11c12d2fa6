#include "threads.h"

#include <cstddef>

#include "rcpp_parallel.h"

namespace cogtraj {

namespace {

class Slots : public RcppParallel::Worker {
 public:
  explicit Slots(const std::function<void()>& body) : body_(body) {}

  void operator()(std::size_t begin, std::size_t end) override {
    for (std::size_t slot = begin; slot < end; ++slot) body_();
  }

 private:
  const std::function<void()>& body_;
};

}  // namespace

// The length of the range bounds the threads: tinythread ignores a thread count.
void launch_threads(int count, const std::function<void()>& body) {
  Slots slots(body);
  RcppParallel::parallelFor(0, static_cast<std::size_t>(count), slots);
}

}  // namespace cogtraj
