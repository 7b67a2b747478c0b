#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace riglint {

/// FNV-1a: the same on every machine, and no defence against forgery. Baselines store it, so it is fixed.
constexpr std::uint64_t hash_of(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char c : bytes) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  return hash;
}

/// That hash as sixteen hex digits.
inline std::string hex_hash_of(std::string_view bytes) { return fmt::format("{:016x}", hash_of(bytes)); }

}  // namespace riglint
