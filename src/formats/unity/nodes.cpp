// Each GameObject becomes a node, with the place where a person would change its scale.
#include <cmath>

#include "formats/unity/import.hpp"

namespace riglint::unity {
namespace {

/// The outer file that changes a vector from what its own file stores. Instances list many that they do not.
const Fields::Change* real_change_of(const Fields& fields, std::string_view vector) {
  for (const std::string_view axis : axis_names) {
    const std::string property = fmt::format("{}.{}", vector, axis);
    const Fields::Change* change = fields.change_of(property);
    if (change != nullptr && std::abs(fields.number(property) - fields.stored(property).number()) > 1e-5) {
      return change;
    }
  }
  return nullptr;
}

Place place_of(Import& import, const GameObject& object, const Fields& transform) {
  const Copy* copy = object.transform.copy;
  const ObjectText* text = object.transform.text;
  int line = transform.stored("m_LocalScale").line();
  const Fields::Change* change = real_change_of(transform, "m_LocalScale");
  // Every instance is turned as its scene likes, which skews nothing within it.
  if (change == nullptr && object.root_of == nullptr) change = real_change_of(transform, "m_LocalRotation");
  while (change != nullptr ? copy != change->written_in : copy->is_model) {
    text = copy->instance;
    line = change != nullptr ? change->modification->line : text->line;
    copy = copy->outer;
  }
  return {import.document(*copy->path, unity_origin),
          static_cast<std::uint32_t>(text - copy->asset->objects().data()), line};
}

}  // namespace

std::uint32_t Import::document(const Path& path, const Origin& origin) {
  if (path == project.own_path()) return 0;
  const auto [entry, is_new] = documents.try_emplace(path, static_cast<std::uint32_t>(rig.documents.size()));
  if (is_new) rig.documents.push_back({.path = project.opened_as(path), .origin = origin});
  return entry->second;
}

void read_nodes(Import& import) {
  for (const GameObject& object : import.hierarchy.objects()) {
    const Fields self = import.hierarchy.fields(object.self);
    const Fields transform = import.hierarchy.fields(object.transform);
    Node node{
        .name = self.text("m_Name"), .parent = object.parent, .place = place_of(import, object, transform)};
    if (object.root_of != nullptr && !object.root_of->is_model) {
      node.instance_of = import.document(*object.root_of->path, unity_origin);
    }
    node.rest.translation = transform.vector("m_LocalPosition");
    node.rest.rotation =
        glm::normalize(Quat(transform.number("m_LocalRotation.w", 1), transform.vector("m_LocalRotation")));
    node.rest.scale = transform.vector("m_LocalScale", Vec3{1.0});
    for (const Object& component : object.components) {
      // Those of an instance are its own prefab's business.
      if (component.text->class_id != class_id::script || component.copy->outer != nullptr) continue;
      const Path* script = import.project.find_quietly(peek_reference(*component.text, "m_Script").guid);
      if (script != nullptr && extension_of(*script) == ".cs") node.scripts.push_back(path_text(*script));
    }
    import.rig.nodes.push_back(std::move(node));
    import.is_active.push_back(self.flag("m_IsActive", true));
  }
  // Scripts switch on what is animated, and so all above it.
  std::vector<bool> holds_player(import.rig.nodes.size());
  for (auto id = static_cast<NodeId>(holds_player.size()); id-- > 0;) {
    const GameObject& object = import.object(id);
    if (!holds_player[id] && !object.is_player) continue;
    import.is_active[id] = true;
    if (object.parent != no_id) holds_player[object.parent] = true;
  }
}

}  // namespace riglint::unity
