#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "support/lazy.hpp"

namespace riglint {

/// Values that are worked out once, by type and key. A thread waits only for the one that it asks for.
class Memo {
 public:
  template <typename Value, typename Make>
  const Value& get(const std::string& key, Make make) const {
    std::unique_lock lock(mutex_);
    std::shared_ptr<void>& slot = slots_[{&type_tag<Value>, key}];
    if (!slot) slot = std::make_shared<Lazy<Value>>();
    const auto& lazy = *static_cast<const Lazy<Value>*>(slot.get());
    lock.unlock();
    return lazy.get(make);
  }

 private:
  /// Its address stands for the type. Comparing two `std::type_index` crashes under MinGW's GCC 12.
  template <typename Value>
  static inline char type_tag = 0;

  mutable std::mutex mutex_;
  mutable std::map<std::pair<const void*, std::string>, std::shared_ptr<void>> slots_;
};

}  // namespace riglint
