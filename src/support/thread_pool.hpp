#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace riglint {

/// Runs loops in parallel. Loops may nest: a free thread joins the innermost one that has work left, so that
/// files, their clips and their frames share the same few threads, and few files are in memory at once.
class ThreadPool {
 public:
  /// Counting the caller's own thread.
  explicit ThreadPool(unsigned threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Calls `body` with each index below `count`. If any throw, this throws the lowest index's error.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  struct Loop {
    const std::function<void(std::size_t)>& body;
    std::size_t count;
    int depth;
    std::size_t next = 0;
    std::size_t done = 0;
    std::exception_ptr error;
    std::size_t error_index = 0;
  };

  Loop* loop_with_work(int least_depth);
  void run_one(Loop& loop, std::unique_lock<std::mutex>& lock);
  void serve();

  unsigned most_threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  std::vector<std::thread> workers_;  // started as work turns up
  bool closing_ = false;
};

}  // namespace riglint
