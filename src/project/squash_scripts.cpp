#include "project/squash_scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/scale_writes.hpp"
#include "measure/scene_figures.hpp"
#include "project/find/shown_paths.hpp"
#include "rig/scale.hpp"
#include "simulate/code_squash.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Scripts are shared by many scenes. One that is missing or unreadable has no bearing on a verdict.
const std::vector<ScaleWrite>& writes_of(const Files& files, const std::string& script) {
  return files.memo().get<std::vector<ScaleWrite>>(script, [&] {
    try {
      return find_scale_writes(decode_text(files.open(path_from_utf8(script)).read()));
    } catch (const InputError&) {
      return std::vector<ScaleWrite>();
    }
  });
}

/// `_sprite` and `Sprite` are alike.
std::string loose_name(std::string_view name) {
  std::string loose = ascii_lower(name);
  std::erase_if(loose, [](char c) { return c == '_' || c == ' '; });
  return loose;
}

/// The nearest node of that name: below the script's own, or else below its ancestors, as for a state
/// machine.
NodeId written_node(const Rig& rig, NodeId holder, const ScaleWrite& write) {
  if (write.target.empty()) return holder;
  if (write.target == "..") return rig.nodes[holder].parent;
  const std::string wanted = loose_name(write.target);
  std::vector<NodeId> named;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (loose_name(rig.nodes[id].name) == wanted) named.push_back(id);
  }
  for (NodeId top = holder; top != no_id; top = rig.nodes[top].parent) {
    const auto found = std::ranges::find_if(named, [&](NodeId id) { return is_within(rig, id, top); });
    if (found != named.end()) return *found;
    if (rig.nodes[top].body) break;
  }
  return no_id;
}

/// A name that several nodes have would give the setting the highest of them.
std::string name_for_setting(const Rig& rig, NodeId node) {
  const std::string& name = rig.nodes[node].name;
  for (NodeId above = rig.nodes[node].parent; above != no_id; above = rig.nodes[above].parent) {
    if (rig.nodes[above].name == name) return node_path(rig, node);
  }
  return name;
}

/// Of its height, by the shape of the new scale and not by its size. A flip gives 1.
double amount_of(const Rig& rig, NodeId node, const ScaleWrite& write) {
  const Vec3 share =
      glm::abs(node == no_id ? write.scale : share_of_rest(write.scale, rig.nodes[node].rest_scale()));
  constexpr double least_uneven = 1.02;
  const auto is_uneven = [](const Vec3& v) { return std::max(v.x, v.y) > least_uneven * std::min(v.x, v.y); };
  if (!is_uneven(share) || !is_uneven(glm::abs(write.scale))) return 1;
  const bool keeps_size = (share.x - 1) * (share.y - 1) < 0 || share.x == 1;
  return keeps_size ? share.y : std::sqrt(share.y / share.x);
}

/// By node: whether any part of a figure is at or under it.
std::vector<bool> holders_of_figures(const Rig& rig) {
  std::vector<bool> holds(rig.nodes.size());
  const std::vector<bool> is_animated = animated_parts(rig);
  for (std::size_t i = 0; i < rig.parts.size(); ++i) {
    if (is_animated[i]) holds[rig.parts[i].node] = true;
  }
  mark_ancestors(rig, holds);
  return holds;
}

}  // namespace

std::vector<std::string> notes_on_scripts(const Files& files, const Rig& rig) {
  std::vector<std::string> notes;
  if (std::ranges::any_of(rig.deformers, &Deformer::is_code_squash) ||
      std::ranges::all_of(rig.nodes, [](const Node& node) { return node.scripts.empty(); })) {
    return notes;
  }
  const std::vector<bool> holds_figure = holders_of_figures(rig);
  for (NodeId holder = 0; holder < rig.nodes.size(); ++holder) {
    for (const std::string& script : rig.nodes[holder].scripts) {
      std::map<std::string, std::pair<double, int>> deepest;  // amount and line, by node's name
      for (const ScaleWrite& write : writes_of(files, script)) {
        const NodeId node = written_node(rig, holder, write);
        const double amount = amount_of(rig, node, write);
        if (amount == 1 || !is_squash_amount(amount) || !holds_figure[node == no_id ? holder : node]) {
          continue;
        }
        auto& kept = deepest.try_emplace(node == no_id ? "" : name_for_setting(rig, node), amount, write.line)
                         .first->second;
        kept = std::min(kept, std::pair(amount, write.line));
      }
      for (const auto& [name, worst] : deepest) {
        const std::string node = name.empty() ? "NODE" : name;
        add_missing(notes,
                    {valid_utf8(fmt::format(
                        "{}:{} writes an uneven scale{}, which no clip shows; to check it, use --squash, or "
                        "squash = \"{}={}\" in riglint.toml",
                        path_as_shown(from_working_folder(path_from_utf8(script))), worst.second,
                        name.empty() ? "" : " to " + name, node, rounded(worst.first, 2)))});
      }
    }
  }
  return notes;
}

}  // namespace riglint
