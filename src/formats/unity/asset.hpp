// Most of a scene is never needed. So a prefab or scene is first only sorted into who hangs from whom, which
// one reference in each object tells, and no body is parsed.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "formats/unity/project.hpp"

namespace riglint::unity {

/// Unity's numbers for the classes that are read.
namespace class_id {
constexpr int game_object = 1;
constexpr int transform = 4;
constexpr int mesh_renderer = 23;
constexpr int mesh_filter = 33;
constexpr int mesh = 43;
constexpr int rigidbody_2d = 50;
constexpr int rigidbody = 54;
constexpr int circle_collider_2d = 58;
constexpr int polygon_collider_2d = 60;
constexpr int box_collider_2d = 61;
constexpr int box_collider = 65;
constexpr int capsule_collider_2d = 70;
constexpr int animation_clip = 74;
constexpr int controller = 91;
constexpr int animator = 95;
constexpr int animation = 111;
constexpr int script = 114;
constexpr int sphere_collider = 135;
constexpr int capsule_collider = 136;
constexpr int skinned_mesh_renderer = 137;
constexpr int character_controller = 143;
constexpr int blend_tree = 206;
constexpr int sprite_renderer = 212;
constexpr int sprite = 213;
constexpr int override_controller = 221;
constexpr int rect_transform = 224;
constexpr int prefab_instance = 1001;
constexpr int state = 1102;
constexpr int state_machine = 1107;
}  // namespace class_id

inline bool is_transform(int id) { return id == class_id::transform || id == class_id::rect_transform; }
inline bool is_player(int id) { return id == class_id::animator || id == class_id::animation; }
inline bool is_body(int id) {
  return id == class_id::rigidbody_2d || id == class_id::rigidbody || id == class_id::character_controller;
}

/// The first reference under such a key, at any depth. Null where there is none.
Reference peek_reference(const ObjectText& object, std::string_view key, std::string_view old_key = {});

/// The prefab or model that an instance copies. Null for the one by which an old prefab describes itself.
Reference source_of(const ObjectText& instance);

/// Whether an instance's modifications give one of its objects a controller or a legacy clip.
bool assigns_clips(const ObjectText& instance);

/// The text of a prefab or scene, and its objects.
class Asset {
 public:
  explicit Asset(std::string text) : text_(std::move(text)), objects_(cut_objects(text_)) {}
  Asset(const Asset&) = delete;
  Asset& operator=(const Asset&) = delete;

  [[nodiscard]] const std::vector<ObjectText>& objects() const { return objects_; }

  /// Must come before any of the questions below.
  void link();
  [[nodiscard]] const ObjectText* find(FileId id) const;
  /// A GameObject's components; a transform's child transforms and instances; and for 0, the top ones.
  [[nodiscard]] std::span<const ObjectText* const> attached_to(FileId id) const;
  /// The id by which this file knows an object of one of its instances. 0 where another has taken it.
  [[nodiscard]] FileId id_of_copy(FileId instance, FileId id_in_source) const;

 private:
  std::string text_;
  std::vector<ObjectText> objects_;
  std::unordered_map<FileId, const ObjectText*> by_id_;
  std::unordered_map<FileId, std::vector<const ObjectText*>> attached_;
  std::map<std::pair<FileId, FileId>, FileId> stripped_;
};

}  // namespace riglint::unity
