// An edit names things by their numbers in one rig. It is proposed on a cut of the rig, joined with others,
// and may land in a clip's own file, and each of those numbers things in its own way.
#pragma once

#include <functional>
#include <optional>

#include "rig/edits.hpp"

namespace riglint {

struct Renumbering {
  using Map = std::function<std::uint32_t(std::uint32_t)>;
  static std::uint32_t same(std::uint32_t index) { return index; }

  Map node = same;  // never given `no_id`
  Map clip = same;
  Map parameter = same;
  Map deformer = same;
};

void renumber(Edit& edit, const Renumbering& to);

/// None for an edit to the rig itself.
std::optional<std::size_t> clip_of(const Edit& edit);

}  // namespace riglint
