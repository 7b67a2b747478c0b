#include "support/uninterrupted.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace riglint {
namespace {

constexpr std::array stopping_signals{
    SIGINT,
    SIGTERM,
#ifdef SIGHUP
    SIGHUP,
#endif
};

std::atomic<int> waiting_signal = 0;

void keep_signal(int number) { waiting_signal = number; }

}  // namespace

Uninterrupted::Uninterrupted() {
  earlier_handlers_.reserve(stopping_signals.size());
  for (const int number : stopping_signals) {
    earlier_handlers_.push_back(std::signal(number, keep_signal));
    if (earlier_handlers_.back() == SIG_IGN) std::signal(number, SIG_IGN);  // as under nohup
  }
}

Uninterrupted::~Uninterrupted() {
  for (std::size_t i = 0; i < stopping_signals.size(); ++i) {
    std::signal(stopping_signals[i], earlier_handlers_[i]);
  }
  if (const int number = waiting_signal.exchange(0); number != 0) std::raise(number);
}

bool Uninterrupted::signal_is_waiting() { return waiting_signal != 0; }

}  // namespace riglint
