#include "rig/rig.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/glob.hpp"
#include "support/normal_form.hpp"

namespace riglint {
namespace {

std::string path_step(const Node& node) {
  std::string step = node.listed_under + "/" + node.name;
  return node.namesakes_before == 0 ? step : fmt::format("{}[{}]", step, node.namesakes_before + 1);
}

NodeId parent_in_path(const Node& node) { return node.listed_under.empty() ? node.parent : no_id; }

bool has_path(const Rig& rig, NodeId node, std::string_view path) {
  for (; node != no_id; node = parent_in_path(rig.nodes[node])) {
    const std::string step = composed(path_step(rig.nodes[node]));
    if (!path.ends_with(step)) return false;
    path.remove_suffix(step.size());
  }
  return path.empty();
}

template <typename Id, typename Predicate>
std::vector<Id> indices_where(std::size_t count, Predicate wanted) {
  std::vector<Id> found;
  for (Id i = 0; i < count; ++i) {
    if (wanted(i)) found.push_back(i);
  }
  return found;
}

}  // namespace

std::uint32_t add_document(Rig& rig, Document document) {
  const auto known = std::ranges::find_if(rig.documents, [&](const Document& each) {
    return each.path == document.path && each.role == document.role;
  });
  const auto index = static_cast<std::uint32_t>(known - rig.documents.begin());
  if (known == rig.documents.end()) rig.documents.push_back(std::move(document));
  return index;
}

std::size_t first_mix(const Rig& rig) {
  const auto is_written = [](const Clip& clip) { return !clip.mixed_from; };
  return static_cast<std::size_t>(std::ranges::partition_point(rig.clips, is_written) - rig.clips.begin());
}

ParameterId add_parameter(Rig& rig, Parameter parameter) {
  rig.parameters.push_back(std::move(parameter));
  return static_cast<ParameterId>(rig.parameters.size() - 1);
}

std::string node_path(const Rig& rig, NodeId node) {
  std::vector<NodeId> upwards;
  for (; node != no_id; node = parent_in_path(rig.nodes[node])) upwards.push_back(node);
  std::string path;
  for (std::size_t i = upwards.size(); i-- > 0;) path += path_step(rig.nodes[upwards[i]]);
  return path;
}

std::vector<bool> skin_bones(const Rig& rig) {
  std::vector<bool> bones = skin_joints(rig);
  std::vector<bool> leads_to_joint = bones;
  mark_descendants(rig, bones);
  mark_ancestors(rig, leads_to_joint);
  for (std::size_t id = 0; id < bones.size(); ++id) bones[id] = bones[id] && leads_to_joint[id];
  return bones;
}

std::vector<NodeId> find_nodes(const Rig& rig, std::string_view name) {
  std::vector<NodeId> named =
      indices_where<NodeId>(rig.nodes.size(), [&](NodeId id) { return rig.nodes[id].name == name; });
  if (named.empty() && !is_ascii(name)) {
    named = indices_where<NodeId>(rig.nodes.size(),
                                  [&](NodeId id) { return same_name(rig.nodes[id].name, name); });
  }
  if (!named.empty()) return named;
  const std::string path = composed(name);
  return indices_where<NodeId>(rig.nodes.size(), [&](NodeId id) {
    return has_path(rig, id, path) || name == fmt::format("#{}", rig.nodes[id].place.index);
  });
}

std::string_view without_namespace(std::string_view name) { return name.substr(name.rfind(':') + 1); }

std::vector<std::size_t> find_clips(const Rig& rig, std::string_view pattern) {
  const std::size_t count = rig.clips.size();
  auto found =
      indices_where<std::size_t>(count, [&](std::size_t i) { return same_name(rig.clips[i].name, pattern); });
  if (!found.empty()) return found;
  return indices_where<std::size_t>(count, [&](std::size_t i) {
    return pattern == fmt::format("#{}", i) || name_matches(pattern, rig.clips[i].name);
  });
}

std::optional<Contact::Kind> marked_contact(std::string_view name) {
  name = without_namespace(name);
  if (name.starts_with("CONTACT_")) return Contact::Kind::floor;
  if (name.starts_with("PIN_")) return Contact::Kind::pinned;
  return std::nullopt;
}

void mark_descendants(const Rig& rig, std::vector<bool>& marked) {
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (rig.nodes[id].parent != no_id && marked[rig.nodes[id].parent]) marked[id] = true;
  }
}

void mark_ancestors(const Rig& rig, std::vector<bool>& marked) {
  for (std::size_t id = rig.nodes.size(); id-- > 0;) {
    if (marked[id] && rig.nodes[id].parent != no_id) marked[rig.nodes[id].parent] = true;
  }
}

bool is_within(const Rig& rig, NodeId node, NodeId top) {
  if (top == no_id) return true;
  while (node != no_id && node > top) node = rig.nodes[node].parent;
  return node == top;
}

std::vector<bool> nodes_within(const Rig& rig, NodeId top) {
  std::vector<bool> marked(rig.nodes.size(), top == no_id);
  if (top != no_id) marked[top] = true;
  mark_descendants(rig, marked);
  return marked;
}

std::vector<bool> skin_joints(const Rig& rig) {
  std::vector<bool> is_joint(rig.nodes.size());
  for (const Part& part : rig.parts) {
    for (const Joint& joint : part.joints) is_joint[joint.node] = true;
  }
  return is_joint;
}

}  // namespace riglint
