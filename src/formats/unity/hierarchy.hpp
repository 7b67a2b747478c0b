// What Unity's Hierarchy window would show of a prefab or scene. Nothing is copied to expand an instance: an
// object stays in its own file, and each file around it is asked, by the id under which it knows that object,
// what it changes, adds or removes. So an instance that no Animator needs is never opened.
#pragma once

#include <deque>
#include <memory>
#include <unordered_set>

#include "formats/unity/asset.hpp"
#include "formats/unity/fields.hpp"
#include "formats/unity/models.hpp"

namespace riglint::unity {

struct GameObject {
  Object self;
  Object transform;
  std::vector<Object> components;  // but for its transform
  NodeId parent = no_id;
  const Copy* root_of = nullptr;  // the outermost instance whose root it is
  bool is_shown = true;           // else it is there only to carry a figure
  bool is_player = false;         // it has clips to play, and is no part of the UI

  [[nodiscard]] const Object* component(int id) const;
};

class Hierarchy {
 public:
  /// Of a scene or a large prefab, only the figures are kept, and what they hang from. Where nothing is
  /// animated, nothing is. Fails, before it expands them, where instances multiply past the limit on nodes.
  Hierarchy(Project& project, Models& models, Asset& own);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  /// Depth first, and siblings in Unity's order.
  [[nodiscard]] const std::vector<GameObject>& objects() const { return objects_; }
  /// Errors name the object's file.
  Fields fields(const Object& object);

 private:
  class Builder;

  Project& project_;
  std::deque<Copy> copies_;
  std::map<const Path*, std::unique_ptr<Asset>> assets_;
  std::unordered_map<const ObjectText*, Changes> changes_;
  std::unordered_map<const ObjectText*, std::shared_ptr<const YamlTree>> trees_;
  std::vector<GameObject> objects_;
};

}  // namespace riglint::unity
