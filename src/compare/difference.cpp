#include "compare/difference.hpp"

#include <algorithm>

namespace riglint {

std::string_view clip_status_name(ClipStatus status) {
  constexpr std::string_view names[] = {"same", "changed", "added", "removed", "renamed", "not-compared"};
  return names[static_cast<std::size_t>(status)];
}

int telling_frame(const ClipDifference& clip) {
  if (clip.has_moved) return clip.worst_frame;
  if (clip.part_switch) return clip.part_switch->frame;
  if (clip.order_switch) return clip.order_switch->frame;
  return clip.bare_bone ? clip.bare_bone->frame : clip.worst_frame;
}

bool differs(const RigDifference& difference) {
  const NodeDifferences& nodes = difference.nodes;
  const auto clip_differs = [](const ClipDifference& clip) {
    return clip.status != ClipStatus::same && clip.status != ClipStatus::not_compared;
  };
  return !difference.are_related || !nodes.added.empty() || !nodes.removed.empty() ||
         !nodes.renamed.empty() || difference.mesh.differs() || !difference.added_variants.empty() ||
         !difference.removed_variants.empty() || std::ranges::any_of(difference.clips, clip_differs) ||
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
