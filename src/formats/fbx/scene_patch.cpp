#include "formats/fbx/scene_patch.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

namespace riglint::fbx {
namespace {

/// The place of a property's flags among its values.
constexpr std::size_t flags_index = 3;

NewRecord link_record(ObjectId source, ObjectId destination, std::string_view property) {
  NewRecord link{"C", {std::string(property.empty() ? "OO" : "OP"), source, destination}};
  if (!property.empty()) link.values.emplace_back(std::string(property));
  return link;
}

NewRecord count_record(const Record& old, std::int32_t more) {
  const std::int64_t count = std::clamp<std::int64_t>(old.integer().value_or(0), 0, 1 << 30);
  return {"Count", {static_cast<std::int32_t>(count + more)}};
}

}  // namespace

NewRecord property_record(std::string_view name, std::string_view type, std::string_view label,
                          std::string_view flags, std::vector<NewValue> values) {
  values.insert(values.begin(),
                {std::string(name), std::string(type), std::string(label), std::string(flags)});
  return {"P", std::move(values)};
}

NewRecord transform_property(std::string_view name, const Vec3& value) {
  return property_record(name, name, "", "A", {value.x, value.y, value.z});
}

NewRecord matrix_record(std::string_view name, const Affine& matrix) {
  std::vector<double> numbers;
  for (int column = 0; column < 4; ++column) {
    const Vec3& v = column < 3 ? matrix.linear[column] : matrix.translation;
    numbers.insert(numbers.end(), {v.x, v.y, v.z, column < 3 ? 0.0 : 1.0});
  }
  return {std::string(name), {std::move(numbers)}};
}

ScenePatch::ScenePatch(const Scene& old_scene) : scene(old_scene) {
  // A link to an object that is not there must not come to mean a new one.
  for (const Record& link : scene.root()["Connections"].children) {
    used_ids_.insert({link.integer(1).value_or(0), link.integer(2).value_or(0)});
  }
  for (const std::string_view section : {"Objects", "Documents"}) {
    for (const Record& object : scene.root()[section].children) {
      used_ids_.insert(object.integer().value_or(0));
    }
  }
  const ObjectId largest_id = used_ids_.empty() ? 0 : *used_ids_.rbegin();
  if (largest_id > 0 && largest_id < std::numeric_limits<ObjectId>::max() - (1 << 30)) last_id_ = largest_id;
}

ObjectId ScenePatch::new_id() {
  while (used_ids_.contains(++last_id_)) {
  }
  return last_id_;
}

void ScenePatch::add_object(ObjectId id, std::string_view type, ObjectName name, std::string_view subtype,
                            std::vector<NewRecord> children) {
  ++new_counts_[std::string(type)];
  add_child(scene.root()["Objects"],
            {std::string(type), {id, std::move(name), std::string(subtype)}, std::move(children)});
}

void ScenePatch::set_subtype(const Object& object, std::string_view subtype) {
  changes_[object.record].values = {object.id(), StoredText{object.record->text(1)}, std::string(subtype)};
}

void ScenePatch::connect(ObjectId source, ObjectId destination, std::string_view property) {
  add_child(scene.root()["Connections"], link_record(source, destination, property));
}

void ScenePatch::reconnect(const Link& link, ObjectId source, ObjectId destination) {
  changes_[link.record].replacement = link_record(source, destination, link.property);
}

void ScenePatch::set_property(const Object& object, NewRecord property) {
  std::string name = std::get<std::string>(property.values.front());
  if (const Record* old = object.properties.own(name)) {
    property.values[flags_index] = StoredText{old->text(flags_index)};
    changes_[old].replacement = std::move(property);
  } else {
    new_properties_[&object][std::move(name)] = std::move(property);
  }
}

void ScenePatch::set_child(const Record& parent, NewRecord child) {
  const Record& old = parent[child.name];
  if (!old.exists()) return add_child(parent, std::move(child));
  changes_[&old].replacement = std::move(child);
}

void ScenePatch::add_child(const Record& parent, NewRecord child) {
  if (!parent.exists()) throw CannotPatch("the file has no list of connections; export it again");
  changes_[&parent].last_children.push_back(std::move(child));
}

void ScenePatch::remove(const Record& record) {
  if (record.exists()) changes_[&record].is_removed = true;
}

/// The SDK passes over every object of a type that `Definitions` does not list.
void ScenePatch::count_new_objects() {
  const Record& definitions = scene.root()["Definitions"];
  if (!definitions.exists() || new_counts_.empty()) return;
  std::int32_t total = 0;
  for (const auto& [type, count] : new_counts_) {
    total += count;
    const std::string_view wanted = type;
    const auto listed = std::ranges::find_if(definitions.children, [&](const Record& each) {
      return each.name == "ObjectType" && each.text() == wanted;
    });
    if (listed == definitions.children.end()) {
      add_child(definitions, {"ObjectType", {type}, {count_record({}, count)}});
    } else {
      set_child(*listed, count_record((*listed)["Count"], count));
    }
  }
  set_child(definitions, count_record(definitions["Count"], total));
}

RecordChanges ScenePatch::finish() && {
  for (auto& [object, by_name] : new_properties_) {
    NewRecord list{"Properties70"};
    for (auto& entry : by_name) list.children.push_back(std::move(entry.second));
    const Record& old = (*object->record)[list.name];
    if (old.exists()) {
      std::ranges::move(list.children, std::back_inserter(changes_[&old].last_children));
    } else {
      add_child(*object->record, std::move(list));
    }
  }
  count_new_objects();
  return std::move(changes_);
}

}  // namespace riglint::fbx
