#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "core/types.h"

namespace cogtraj {

// Unwinds a cancelled job. It is not a std::exception, so a task's own error handling passes it on.
struct Cancelled {};

// All threading goes through here. Threads are launched once for a whole job and then wait for its
// batches of tasks, so a batch costs about a microsecond and can sit inside an optimiser's loop.
class TaskRunner {
 public:
  using Task = std::function<void(Index)>;

  explicit TaskRunner(int threads = 1) : threads_(threads) {}

  // Runs `job`, with the other threads standing by for its calls to for_each().
  void run(const std::function<void()>& job);

  // Runs task(0) to task(count - 1) in any order, and rethrows the error of the first that failed.
  // A call from inside a task is shared only with threads that have run out of other work. For
  // results that do not depend on the number of threads, let each task write its own slot.
  void for_each(Index count, const Task& task);

  // Covers 0 to count - 1 with tasks that each call `work(first, end)` on `size` of them.
  template <class Work>
  void for_each_range(Index count, Index size, const Work& work) {
    for_each((count + size - 1) / size,
             [&](Index task) { work(task * size, std::min((task + 1) * size, count)); });
  }

  // The total of what those calls return, added up in a fixed order.
  template <class Work>
  auto sum_ranges(Index count, Index size, const Work& work) {
    checkpoint();
    if (count <= size) return work(0, count);
    std::vector<decltype(work(0, 0))> parts((count + size - 1) / size);
    for_each_range(count, size,
                   [&](Index first, Index end) { parts[first / size] = work(first, end); });
    for (std::size_t task = 1; task < parts.size(); ++task) parts[0] += parts[task];
    return std::move(parts[0]);
  }

  // Long tasks call this often. It costs one load.
  void checkpoint() const {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
  }
  void cancel() { cancelled_ = true; }

  // Units of work done, for the progress bar.
  void advance(Index steps = 1) { progress_.fetch_add(steps, std::memory_order_relaxed); }
  Index progress() const { return progress_; }

 private:
  struct Batch;

  void drain(Batch& batch);
  // Works on whatever batches open, until the condition holds.
  template <class Condition>
  void assist_until(const Condition& holds);
  void dismiss_assistants();
  template <class Condition>
  std::unique_lock<std::mutex> await(const Condition& holds);

  const int threads_;
  std::atomic<bool> cancelled_{false};
  std::atomic<Index> progress_{0};

  // Written under the mutex; atomic so that a waiting thread can watch them without it.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Batch*> open_batches_;
  std::atomic<Index> batches_opened_{0};
  std::atomic<int> open_count_{0};
  std::atomic<int> idle_threads_{0};
  std::atomic<bool> finished_{false};
};

}  // namespace cogtraj
