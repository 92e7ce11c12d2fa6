#include "core/task_runner.h"

#include <chrono>
#include <stdexcept>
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

void TaskRunner::run(const std::function<void()>& job, const ThreadLauncher& launch) {
  if (threads_ == 1) return job();

  // The first thread to arrive leads, so the job ends even if the launcher runs them one by one.
  std::atomic<bool> has_leader{false};
  std::exception_ptr error;
  launch(threads_, [&] {
    if (has_leader.exchange(true)) return assist();
    try {
      job();
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    finished_ = true;
    changed_.notify_all();
  });
  if (!has_leader) throw std::runtime_error("No thread could be started. Try `threads = 1`.");
  if (error) std::rethrow_exception(error);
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
