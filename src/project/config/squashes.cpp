#include "project/config/squashes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "project/find/shown_paths.hpp"
#include "simulate/code_squash.hpp"
#include "simulate/player.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Each character of a crowd has one, but a mesh is often named after the bone that holds it.
std::vector<NodeId> highest_named(const Rig& rig, std::string_view name) {
  std::vector<NodeId> nodes = find_nodes(rig, name);
  std::vector<bool> is_within_one(rig.nodes.size());
  for (const NodeId node : nodes) is_within_one[node] = true;
  mark_descendants(rig, is_within_one);
  std::erase_if(nodes, [&](NodeId node) {
    return rig.nodes[node].parent != no_id && is_within_one[rig.nodes[node].parent];
  });
  return nodes;
}

}  // namespace

std::vector<SettingUse> add_squashes(Rig& rig, std::span<const SquashSetting> squashes,
                                     const Config& config) {
  std::vector<SettingUse> uses;
  std::map<NodeId, double> amounts;
  for (const SquashSetting& squash : squashes) {
    const std::vector<NodeId> nodes = highest_named(rig, squash.node);
    const std::string place = squash.line == 0 ? "--squash " + squash.node
                                               : fmt::format("{}:{}: squash {}", path_as_shown(config.path),
                                                             squash.line, squash.node);
    const std::string problem =
        nodes.empty()       ? "no such node" + did_you_mean(squash.node, names_of(rig.nodes))
        : rig.parts.empty() ? "a squash needs a mesh to be judged by, and the rig has none"
                            : "";
    uses.push_back({place, problem, true});
    if (!problem.empty()) continue;
    for (const NodeId node : nodes) amounts[node] = squash.amount;
  }
  if (amounts.empty()) return uses;
  const Pose rest = Player(rig, nullptr).pose(0, FrozenScales::everything());
  for (const auto& [node, amount] : amounts) add_code_squash(rig, rest, node, amount);
  return uses;
}

}  // namespace riglint
