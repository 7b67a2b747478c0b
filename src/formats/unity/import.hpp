// A rig in the making. It has one node for each object of the hierarchy, in the same order.
#pragma once

#include <tuple>

#include "formats/unity/hierarchy.hpp"
#include "rig/rig.hpp"

namespace riglint::unity {

struct Import {
  Project& project;
  Models& models;
  Hierarchy& hierarchy;
  Rig rig;
  std::vector<bool> is_active;  // by node: its own switch, as it is stored
  /// What clips key on components, by node, class and attribute.
  std::map<std::tuple<NodeId, int, std::string>, ParameterId> parameters;
  /// By node: the sprites that its `m_Sprite` counts through.
  std::map<NodeId, std::vector<Reference>> sprites;
  std::vector<std::size_t> default_clips;
  std::map<Path, std::uint32_t> documents;
  /// What was left out, and from which objects or clips.
  std::map<std::string, std::set<std::string>> omissions;

  [[nodiscard]] const GameObject& object(NodeId node) const { return hierarchy.objects()[node]; }
  /// `no_id` where no clip keys it.
  [[nodiscard]] ParameterId keyed(NodeId node, int class_id, const std::string& attribute) const {
    const auto found = parameters.find({node, class_id, attribute});
    return found == parameters.end() ? no_id : found->second;
  }
  /// Its place in `Rig::documents`, to which it is added if need be.
  std::uint32_t document(const Path& path, const Origin& origin);
};

constexpr Origin unity_origin{.format = "unity", .program = Program::unity, .engine = "unity"};

/// A flip is keyed twice, once under this prefix and the other way up, to switch the unflipped sprite.
constexpr std::string_view opposite_prefix = "not ";

/// The steps, in their order.
void read_nodes(Import& import);
void read_physics(Import& import);
void read_clips(Import& import);
void read_renderers(Import& import);
void find_bind_scales(Import& import);

}  // namespace riglint::unity
