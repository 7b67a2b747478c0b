#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>
#include <utility>

#include "support/lazy.hpp"

namespace riglint {

/// Values that are worked out once, by type and key. A thread waits only for the one that it asks for.
class Memo {
 public:
  template <typename Value, typename Make>
  const Value& get(const std::string& key, Make make) const {
    std::unique_lock lock(mutex_);
    std::shared_ptr<void>& slot = slots_[{typeid(Value), key}];
    if (!slot) slot = std::make_shared<Lazy<Value>>();
    const auto& lazy = *static_cast<const Lazy<Value>*>(slot.get());
    lock.unlock();
    return lazy.get(make);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::type_index, std::string>, std::shared_ptr<void>> slots_;
};

}  // namespace riglint
