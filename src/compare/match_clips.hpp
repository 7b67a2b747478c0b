// Clips are matched by name where names can be trusted, and else by what they draw.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "compare/versions.hpp"

namespace riglint {

/// Indices into each rig's clips.
using ClipPair = Both<std::size_t>;

class ClipMatcher {
 public:
  /// Pairs the clips whose names leave no doubt.
  explicit ClipMatcher(const Versions& versions);

  /// Pairs those left that draw the same, and after that, namesakes in their order. `rough_gap` is cheap, is
  /// least for the likeliest pair, and is infinite for one that is out of the question.
  void match_the_rest(const std::function<double(const ClipPair&)>& rough_gap,
                      const std::function<bool(const ClipPair&)>& draw_the_same);

  [[nodiscard]] const std::vector<ClipPair>& pairs() const { return pairs_; }
  [[nodiscard]] std::vector<std::size_t> unmatched(std::size_t side) const;

  /// Whether their names differ by more than what exporters add. Two clips with no name have the same one.
  [[nodiscard]] bool is_renamed(const ClipPair& pair) const;

 private:
  enum class Namesakes : std::uint8_t { wait, in_order };
  void match_names(const Both<std::vector<std::string>>& names, Namesakes namesakes);
  void add(const ClipPair& pair);

  Both<std::vector<std::string>> names_;  // composed; empty for a clip with none
  Both<std::vector<std::string>> bare_names_;
  Both<std::vector<bool>> is_matched_;
  std::vector<ClipPair> pairs_;
};

}  // namespace riglint
