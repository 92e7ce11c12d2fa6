#include "core/task_runner.h"

#include <chrono>
#include <future>
#include <thread>

namespace cogtraj {

struct TaskRunner::Batch {
  const Index count;
  const Task& task;
  std::atomic<Index> next{0};
  std::atomic<int> assistants{0};
  Index failed_task = count;
  std::exception_ptr error = nullptr;
};

// Waking a sleeping thread takes longer than many batches do, so watch briefly before sleeping.
template <class Condition>
std::unique_lock<std::mutex> TaskRunner::await(const Condition& holds) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
  while (!holds() && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
  std::unique_lock<std::mutex> lock(mutex_);
  changed_.wait(lock, holds);
  return lock;
}

template <class Condition>
void TaskRunner::assist_until(const Condition& holds) {
  for (Index seen = -1;;) {
    ++idle_threads_;
    std::unique_lock<std::mutex> lock = await([&] { return holds() || batches_opened_ != seen; });
    --idle_threads_;
    if (holds()) return;
    const auto found = std::find_if(open_batches_.begin(), open_batches_.end(),
                                    [](const Batch* batch) { return batch->next < batch->count; });
    if (found == open_batches_.end()) {
      seen = batches_opened_;
      continue;
    }
    Batch& batch = **found;
    ++batch.assistants;
    lock.unlock();
    drain(batch);
    lock.lock();
    --batch.assistants;
    changed_.notify_all();
  }
}

void TaskRunner::run(const std::function<void()>& job) {
  // Each of these waits for its thread when it is destroyed.
  std::vector<std::future<void>> assistants;
  assistants.reserve(threads_);
  try {
    for (int thread = 1; thread < threads_; ++thread) {
      assistants.push_back(std::async(
          std::launch::async, [this] { assist_until([this] { return finished_.load(); }); }));
    }
    job();
  } catch (...) {
    dismiss_assistants();
    throw;
  }
  dismiss_assistants();
}

void TaskRunner::dismiss_assistants() {
  const std::lock_guard<std::mutex> lock(mutex_);
  finished_ = true;
  changed_.notify_all();
}

void TaskRunner::for_each(Index count, const Task& task) {
  if (threads_ == 1 || count <= 1 || (open_count_ > 0 && idle_threads_ == 0)) {
    for (Index index = 0; index < count; ++index) {
      checkpoint();
      task(index);
    }
    return;
  }

  Batch batch{count, task};
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    open_batches_.push_back(&batch);
    ++open_count_;
    ++batches_opened_;
  }
  changed_.notify_all();
  drain(batch);
  // No thread joins a batch whose tasks are all taken.
  assist_until([&] { return batch.assistants == 0; });
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    open_batches_.erase(std::find(open_batches_.begin(), open_batches_.end(), &batch));
    --open_count_;
  }
  if (batch.error) std::rethrow_exception(batch.error);
}

void TaskRunner::drain(Batch& batch) {
  for (Index index = batch.next++; index < batch.count; index = batch.next++) {
    try {
      checkpoint();
      batch.task(index);
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex_);
      batch.next = batch.count;
      if (index < batch.failed_task) {
        batch.failed_task = index;
        batch.error = std::current_exception();
      }
    }
  }
}

}  // namespace cogtraj
