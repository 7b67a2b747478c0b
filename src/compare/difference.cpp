#include "compare/difference.hpp"

#include <algorithm>

namespace riglint {

std::string_view clip_status_name(ClipStatus status) {
  constexpr std::string_view names[] = {"same", "changed", "added", "removed", "renamed", "not-compared"};
  return names[static_cast<std::size_t>(status)];
}

bool differs(const RigDifference& difference) {
  const NodeDifferences& nodes = difference.nodes;
  const auto clip_differs = [](const ClipDifference& clip) {
    return clip.status != ClipStatus::same && clip.status != ClipStatus::not_compared;
  };
  return !difference.are_related || !nodes.added.empty() || !nodes.removed.empty() ||
         !nodes.renamed.empty() || std::ranges::any_of(difference.clips, clip_differs) ||
         (difference.rest_pose_counts && clip_differs(difference.rest_pose));
}

const ClipDifference* largest_change(const RigDifference& difference) {
  const ClipDifference* largest = nullptr;
  const auto offer = [&](const ClipDifference& clip) {
    if (clip.status != ClipStatus::changed) return;
    if (largest == nullptr || clip.displacement > largest->displacement) largest = &clip;
  };
  std::ranges::for_each(difference.clips, offer);
  if (difference.rest_pose_counts) offer(difference.rest_pose);
  return largest;
}

}  // namespace riglint
