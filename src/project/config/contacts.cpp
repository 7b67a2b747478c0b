#include "project/config/contacts.hpp"

#include <algorithm>

#include "measure/anchors.hpp"
#include "simulate/player.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The offset of a point given in the world, in the pose that `riglint sample` shows without a clip.
std::optional<Vec3> offset_of(const Rig& rig, NodeId node, const Vec3& point) {
  for (const FrozenScales& held : {FrozenScales::nothing(), FrozenScales::everything()}) {
    if (const auto node_from_world = inverse(Player(rig, nullptr).pose(0, held).drawn(node))) {
      return *node_from_world * point;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string add_contact(Rig& rig, const ContactEntry& entry, const std::string& place) {
  const std::vector<NodeId> nodes = find_nodes(rig, entry.node);
  if (nodes.empty()) {
    const std::vector<std::string_view> names = names_of(rig.nodes);
    return fmt::format("this contact matches nothing: no node \"{}\"{}", entry.node,
                       did_you_mean(entry.node, names));
  }
  if (nodes.size() > 1) {
    fail(ErrorCode::config, "{}: {} nodes are named \"{}\"; give the path of one, such as \"{}\"", place,
         nodes.size(), entry.node, node_path(rig, nodes[0]));
  }
  const auto is_picked = [&](const Clip& clip) { return any_name_matches(entry.clips, clip.name); };
  if (!entry.clips.empty() && std::ranges::none_of(rig.clips, is_picked)) {
    return fmt::format("this contact matches nothing: no clip \"{}\"", entry.clips.front());
  }
  const auto is_in_range = [&](const Clip& clip) {
    return (entry.clips.empty() || is_picked(clip)) && reaches_into(entry.frames, clip);
  };
  if (!rig.clips.empty() && std::ranges::none_of(rig.clips, is_in_range)) {
    return "this contact matches nothing: no clip has those frames";
  }
  const std::optional<Vec3> offset = entry.point ? offset_of(rig, nodes[0], *entry.point) : entry.offset;
  if (!offset) {
    fail(ErrorCode::config, "{}: \"{}\" has no size in the rest pose; give an offset in place of the point",
         place, entry.node);
  }
  rig.contacts.push_back(
      {rig.nodes[nodes[0]].name, entry.kind, {nodes[0], *offset}, entry.clips, entry.frames});
  return "";
}

}  // namespace riglint
