#include "support/thread_pool.hpp"

#include <system_error>
#include <utility>

namespace riglint {
namespace {

thread_local int loop_depth = 0;

}  // namespace

ThreadPool::ThreadPool(unsigned threads) : most_threads_(threads) {}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

ThreadPool::Loop* ThreadPool::loop_with_work(int least_depth) {
  Loop* found = nullptr;
  for (Loop* loop : loops_) {
    if (loop->next < loop->count && loop->depth >= least_depth) {
      found = loop;
      least_depth = loop->depth + 1;
    }
  }
  return found;
}

void ThreadPool::run_one(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const std::size_t index = loop.next++;
  lock.unlock();
  const int outer_depth = std::exchange(loop_depth, loop.depth);
  std::exception_ptr error;
  try {
    loop.body(index);
  } catch (...) {
    error = std::current_exception();
  }
  loop_depth = outer_depth;
  lock.lock();
  if (error && (!loop.error || index < loop.error_index)) {
    loop.error = std::move(error);
    loop.error_index = index;
  }
  if (++loop.done == loop.count) changed_.notify_all();
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (Loop* loop = loop_with_work(0)) {
      run_one(*loop, lock);
    } else {
      changed_.wait(lock);
    }
  }
}

void ThreadPool::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  Loop loop{body, count, loop_depth + 1};
  std::unique_lock lock(mutex_);
  try {
    for (std::size_t i = 1; i < count && workers_.size() + 1 < most_threads_; ++i) {
      workers_.emplace_back([this] { serve(); });
    }
  } catch (const std::system_error&) {
    most_threads_ = 1;  // the system gives no more, so make do
  }
  loops_.push_back(&loop);
  if (count > 1) changed_.notify_all();
  while (loop.done < count) {
    // While others finish our last items, help only with deeper loops: an outer item could keep us for long.
    if (Loop* next = loop.next < count ? &loop : loop_with_work(loop.depth + 1)) {
      run_one(*next, lock);
    } else {
      changed_.wait(lock);
    }
  }
  std::erase(loops_, &loop);
  if (loop.error) std::rethrow_exception(loop.error);
}

}  // namespace riglint
