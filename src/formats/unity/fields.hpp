// An object keeps its values in its own file. Each instance round it may modify them, and the outermost wins.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "formats/unity/asset.hpp"

namespace riglint::unity {

struct Modification {
  std::string property;  // "m_LocalScale.y"
  std::string value;
  Reference reference;
  int line = 0;
};

/// What an instance does to its source, by the ids that the source uses.
struct Changes {
  std::unordered_map<FileId, std::vector<Modification>> modified;
  std::unordered_set<FileId> removed;
};

/// One appearance of a file: the prefab or scene itself, or an instance at any depth.
struct Copy {
  const Asset* asset = nullptr;
  const Path* path = nullptr;
  bool is_model = false;
  const Copy* outer = nullptr;
  const ObjectText* instance = nullptr;  // in `outer`
  const Changes* changes = nullptr;
  bool may_gain_players = false;  // from the files around it
};

struct Object {
  const Copy* copy = nullptr;
  const ObjectText* text = nullptr;
};

/// An object's id in one of the files that hold it.
using Alias = std::pair<const Copy*, FileId>;

/// From its own file outwards.
std::vector<Alias> aliases_of(const Object& object);

/// An object's values, with all modifications applied. Properties are named as modifications name them.
class Fields {
 public:
  struct Change {
    const Modification* modification = nullptr;
    const Copy* written_in = nullptr;
  };

  Fields(const Object& object, std::shared_ptr<const YamlTree> tree);

  [[nodiscard]] std::string text(std::string_view property) const;
  /// Fails where it is not a finite number.
  [[nodiscard]] double number(std::string_view property, double otherwise = 0) const;
  [[nodiscard]] bool flag(std::string_view property, bool otherwise = false) const {
    return number(property, otherwise ? 1 : 0) != 0;
  }
  [[nodiscard]] Vec3 vector(const std::string& property, const Vec3& otherwise = Vec3{0.0}) const;
  [[nodiscard]] Reference reference(std::string_view property) const;
  /// For a reference to another object of the hierarchy.
  [[nodiscard]] Alias alias(std::string_view property) const;
  /// The property of each item of a list.
  [[nodiscard]] std::vector<std::string> items(const std::string& property) const;

  /// As its own file has it.
  [[nodiscard]] Yaml stored(std::string_view property) const;
  /// The outermost modification of a property, if any.
  [[nodiscard]] const Change* change_of(std::string_view property) const;

 private:
  const Copy* copy_;
  std::shared_ptr<const YamlTree> tree_;
  std::map<std::string_view, Change> changes_;
};

}  // namespace riglint::unity
