#include "cli/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "support/text.hpp"

namespace riglint {

ProgressBar::ProgressBar(std::size_t file_count) : file_count_(file_count) {
  if (file_count > 0 && is_terminal(stderr)) drawer_ = std::thread([this] { keep_drawing(); });
}

ProgressBar::~ProgressBar() {
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  if (drawer_.joinable()) drawer_.join();
}

Progress ProgressBar::progress() {
  return [this](const Target& target, double share_of_file) {
    const std::lock_guard lock(mutex_);
    current_ = path_text(target.path.filename());
    files_done_ += share_of_file;
  };
}

void ProgressBar::keep_drawing() {
  using std::chrono::milliseconds;
  constexpr int width = 24;
  std::unique_lock lock(mutex_);
  const auto finishes_within = [&](milliseconds time) {
    return finishing_.wait_for(lock, time, [this] { return finished_; });
  };
  if (finishes_within(milliseconds(400))) return;
  do {
    const double share = std::min(files_done_ / static_cast<double>(file_count_), 1.0);
    const auto filled = static_cast<int>(share * width);
    // Short enough not to wrap in 80 columns, which would leave lines behind.
    const std::string line = fmt::format("\r[{:#<{}}{:<{}}] {:3.0f}% {:.40}\x1b[K", "", filled, "",
                                         width - filled, 100 * share, printable(current_));
    print_status(line);
  } while (!finishes_within(milliseconds(100)));
  print_status("\r\x1b[K");
}

}  // namespace riglint
