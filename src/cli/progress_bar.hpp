#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "project/lint_files.hpp"

namespace riglint {

/// A bar on standard error, if that is a terminal. It appears only once a run has taken a while, and leaves
/// no trace.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t file_count);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  Progress progress();

 private:
  void keep_drawing();

  std::size_t file_count_;
  double files_done_ = 0;
  std::string current_;
  bool finished_ = false;
  std::mutex mutex_;
  std::condition_variable finishing_;
  std::thread drawer_;
};

}  // namespace riglint
