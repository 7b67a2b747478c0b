#include "repair/footprint.hpp"

#include <algorithm>

#include "measure/scale_sources.hpp"

namespace riglint {

Footprint footprint_of(const Partition& partition, const FindingGroup& group, const Proposal& proposal) {
  const Rig& rig = partition.facts().rig();
  Footprint footprint{.clips = {proposal.allowance.clips.begin(), proposal.allowance.clips.end()},
                      .changes_the_rig = proposal.allowance.moves_rest_pose};
  for (const Finding& finding : group) {
    footprint.nodes.push_back(scaled_node(partition.facts(), finding.cause_id));
  }
  const auto noting = [&](auto node_of) {
    return [&footprint, &rig, node_of](std::uint32_t index) {
      const NodeId node = node_of(index);
      if (node == no_id || node < rig.nodes.size()) {
        footprint.nodes.push_back(node);  // a leaf has its parent's
      }
      return index;
    };
  };
  const Renumbering noted{.node = noting(Renumbering::same),
                          .parameter = noting([&](ParameterId id) { return partition.node_of(id); }),
                          .deformer = noting([&](std::uint32_t id) { return rig.deformers[id].node; })};
  for (Edit edit : proposal.edits) {
    renumber(edit, noted);
    const std::optional<std::size_t> clip = clip_of(edit);
    if (clip) footprint.clips.insert(*clip);
    footprint.changes_the_rig |= !clip;
  }
  return footprint;
}

void IslandOwners::add(const IslandList& islands, const Footprint& footprint) {
  for (const std::uint32_t island : islands) {
    Owners& owners = by_island_[island];
    if (footprint.changes_the_rig && !owners.of_rig) owners.of_rig = count_;
    for (const std::size_t clip : footprint.clips) owners.by_clip.emplace(clip, count_);
  }
  ++count_;
}

bool IslandOwners::meets(const IslandList& islands, const Footprint& footprint, std::size_t first_mix) const {
  return std::ranges::any_of(islands, [&](std::uint32_t island) {
    const auto found = by_island_.find(island);
    if (found == by_island_.end()) return false;
    return found->second.of_rig || footprint.changes_the_rig ||
           std::ranges::any_of(footprint.clips, [&](std::size_t clip) {
             return clip < first_mix && found->second.by_clip.contains(clip);
           });
  });
}

std::optional<std::size_t> IslandOwners::changer_of(NodeId node, std::optional<std::size_t> clip) const {
  // What acts on no node is whoever's comes first.
  const auto found = node == no_id ? by_island_.begin() : by_island_.find(partition_.island_of(node));
  if (found == by_island_.end()) return std::nullopt;
  const auto in_clip = clip ? found->second.by_clip.find(*clip) : found->second.by_clip.end();
  return in_clip != found->second.by_clip.end() ? in_clip->second : found->second.of_rig;
}

}  // namespace riglint
