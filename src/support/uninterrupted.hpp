#pragma once

#include <vector>

namespace riglint {

/// While one lives, Ctrl-C and its kin wait, so that no draft or lock is left behind. They take effect when
/// it dies. For short work on the main thread; these may nest.
class Uninterrupted {
 public:
  Uninterrupted();
  ~Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;

  [[nodiscard]] static bool signal_is_waiting();

 private:
  std::vector<void (*)(int)> earlier_handlers_;
};

}  // namespace riglint
