#pragma once

#include <algorithm>
#include <cstddef>

#include "support/capacity.hpp"
#include "support/json.hpp"

namespace riglint::gltf {

/// Keeps all that is decoded in proportion to the input. Compression, accessors with no data, and one
/// accessor used many times each let a few bytes claim any amount of memory and time.
class Budget {
 public:
  void add_input(std::size_t bytes) { input_bytes_ += static_cast<double>(bytes); }

  /// Call before setting aside `count` items.
  void spend(std::size_t count, std::size_t item_bytes, const JsonValue& where) {
    spent_bytes_ += static_cast<double>(count) * static_cast<double>(item_bytes);
    const double ceiling = static_cast<double>(capacity::inflated_bytes.most) + 4 * input_bytes_;
    if (spent_bytes_ <= std::min(free_bytes + most_growth * input_bytes_, ceiling)) return;
    where.fail(
        fmt::format("{:.0f} bytes of input would decode to {:.0f} or more, which is past riglint's limit",
                    input_bytes_, spent_bytes_),
        ErrorCode::too_large);
  }

 private:
  static constexpr double free_bytes = 64 << 20;
  static constexpr double most_growth = 1024;

  double input_bytes_ = 0;
  double spent_bytes_ = 0;
};

}  // namespace riglint::gltf
