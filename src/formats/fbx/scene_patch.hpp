// Edits in the terms of a scene: objects, their properties and the links between them. They are gathered
// here, and become changes to records at the end, with the counts in `Definitions` to match.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/patch.hpp"
#include "formats/fbx/scene.hpp"

namespace riglint::fbx {

using ObjectId = std::int64_t;

/// A record of `Properties70`.
NewRecord property_record(std::string_view name, std::string_view type, std::string_view label,
                          std::string_view flags, std::vector<NewValue> values);
/// One of the three `Lcl` properties.
NewRecord transform_property(std::string_view name, const Vec3& value);
NewRecord matrix_record(std::string_view name, const Affine& matrix);

class ScenePatch {
 public:
  explicit ScenePatch(const Scene& old_scene);

  ObjectId new_id();
  /// `type` is its record's name.
  void add_object(ObjectId id, std::string_view type, ObjectName name, std::string_view subtype,
                  std::vector<NewRecord> children);
  void set_subtype(const Object& object, std::string_view subtype);

  /// With no property, to the object as a whole.
  void connect(ObjectId source, ObjectId destination, std::string_view property = {});
  /// The link keeps its place, since the order of a mesh's materials and a skin's clusters counts.
  void reconnect(const Link& link, ObjectId source, ObjectId destination);

  /// From `property_record`. One that the object had keeps its flags.
  void set_property(const Object& object, NewRecord property);

  /// Replaces the child of that name, or adds one.
  void set_child(const Record& parent, NewRecord child);
  void add_child(const Record& parent, NewRecord child);
  void remove(const Record& record);

  RecordChanges finish() &&;

  const Scene& scene;

 private:
  void count_new_objects();

  RecordChanges changes_;
  std::map<const Object*, std::map<std::string, NewRecord>> new_properties_;
  std::map<std::string, std::int32_t> new_counts_;  // by type
  std::set<ObjectId> used_ids_;
  ObjectId last_id_ = 0;
};

}  // namespace riglint::fbx
