#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace riglint {

/// Indices that are joined into sets.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : leaders_(count) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  /// The member that stands for the set.
  std::uint32_t find(std::uint32_t index) {
    while (leaders_[index] != index) index = leaders_[index] = leaders_[leaders_[index]];
    return index;
  }
  void join(std::uint32_t kept, std::uint32_t other) {
    const std::uint32_t leader = find(kept);
    leaders_[find(other)] = leader;
  }

 private:
  std::vector<std::uint32_t> leaders_;
};

}  // namespace riglint
