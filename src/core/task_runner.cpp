#include "core/task_runner.h"

#include <chrono>
#include <future>
#include <thread>

namespace cogtraj {

struct TaskRunner::Batch {
  const Index count;
  const Task& task;
  std::atomic<Index> next{0};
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

void TaskRunner::run(const std::function<void()>& job) {
  // Each of these waits for its thread when it is destroyed.
  std::vector<std::future<void>> assistants;
  assistants.reserve(threads_);
  try {
    for (int thread = 1; thread < threads_; ++thread) {
      assistants.push_back(std::async(std::launch::async, [this] { assist(); }));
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
  if (threads_ == 1 || count <= 1 || in_batch_) {
    for (Index index = 0; index < count; ++index) {
      checkpoint();
      task(index);
    }
    return;
  }

  Batch batch{count, task};
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    in_batch_ = true;
    open_batch_ = &batch;
    ++batches_opened_;
  }
  changed_.notify_all();
  drain(batch);
  {
    const std::unique_lock<std::mutex> lock = await([&] { return assistants_at_work_ == 0; });
    open_batch_ = nullptr;
    in_batch_ = false;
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

void TaskRunner::assist() {
  Index seen = 0;
  while (true) {
    std::unique_lock<std::mutex> lock = await([&] { return finished_ || batches_opened_ != seen; });
    if (finished_) return;
    seen = batches_opened_;
    Batch* const batch = open_batch_;
    if (batch == nullptr) continue;

    ++assistants_at_work_;
    lock.unlock();
    drain(*batch);
    lock.lock();
    --assistants_at_work_;
    changed_.notify_all();
  }
}

}  // namespace cogtraj
