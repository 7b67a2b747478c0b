#pragma once

#include <cstdint>
#include <string_view>

#include "support/error.hpp"

/// The most that riglint takes on. Each is far above real art, and is tested before memory is set aside, so
/// that a small file cannot claim a large machine.
namespace riglint::capacity {

struct Limit {
  std::uint64_t most;
  std::string_view of;
};

constexpr Limit file_bytes{std::uint64_t{2} << 30, "bytes in a file"};
constexpr Limit inflated_bytes{std::uint64_t{2} << 30, "bytes of decompressed data"};
constexpr Limit nesting{200, "levels of nesting"};
constexpr Limit nested_files{100, "files, each within the one before"};
constexpr Limit hierarchy_depth{20'000, "levels of hierarchy"};
constexpr Limit nodes{500'000, "nodes"};
constexpr Limit vertices{20'000'000, "vertices"};
constexpr Limit triangles{40'000'000, "triangles"};
constexpr Limit key_values{100'000'000, "key values"};
constexpr Limit clip_frames{1'000'000, "frames in a clip"};

/// Takes a double, so that a count read from a file cannot overflow on its way here.
inline void require(double count, const Limit& limit, std::string_view place) {
  if (count <= static_cast<double>(limit.most)) return;
  fail(ErrorCode::too_large, "{}: {:.15g} {} is past riglint's limit of {}", place, count, limit.of,
       limit.most);
}

}  // namespace riglint::capacity
