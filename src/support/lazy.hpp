#pragma once

#include <mutex>
#include <optional>

namespace riglint {

/// A value worked out by the first thread that asks for it.
template <typename Value>
class Lazy {
 public:
  template <typename Make>
  const Value& get(Make make) const {
    const std::lock_guard lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace riglint
