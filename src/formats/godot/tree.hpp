// The tree that Godot would build from a scene, with every instance put in its place. A node keeps the
// sections that wrote it, innermost first, so each property is known with the file and line that set it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "formats/godot/classes.hpp"
#include "formats/godot/resources.hpp"

namespace riglint::godot {

/// An index into `Tree::nodes`.
using TreeId = std::uint32_t;

/// One instance of a glTF or FBX file.
struct ModelInstance {
  const Rig* model = nullptr;  // in metres with y up, and with no clips
  std::vector<TreeId> nodes;   // by the model's node
};

struct TreeNode {
  std::string name;
  std::string type;
  Space space = Space::none;  // `ui` for all that hangs from the UI too
  TreeId parent = no_id;
  TreeId owner = no_id;  // the root of the scene that made it
  std::vector<FileSection> sections;
  bool is_bone = false;
  bool is_unread = false;  // an instance that could not be read
  /// What a model or a skeleton gives it, which `sections` may override.
  const Node* imported = nullptr;
  const Rig* model = nullptr;
  const ResourceFile* instance_of = nullptr;  // the scene that the outermost file names for it

  /// As the outermost scene that sets it has it.
  [[nodiscard]] FileValue find(std::string_view key) const;
};

class Tree {
 public:
  /// Fails on a cycle of instances, and before any is expanded, on more nodes than riglint takes.
  explicit Tree(Loader& loader);

  /// By a path with no property, or `no_id`.
  [[nodiscard]] TreeId find(TreeId from, std::string_view path) const;
  [[nodiscard]] TreeId bone(TreeId skeleton, const std::string& name) const;
  /// From the root, as Godot writes it: "." or "Body/Arm".
  [[nodiscard]] std::string path(TreeId node) const;

  std::vector<TreeNode> nodes;  // parents first
  std::vector<ModelInstance> models;

 private:
  using ByName = std::map<std::pair<TreeId, std::string>, TreeId>;

  double count_nodes(const ResourceFile& scene, std::vector<const ResourceFile*>& within);
  const Rig* model_of(const FileValue& instance);
  const ResourceFile* scene_of(const FileValue& instance);
  TreeId add(TreeId parent, TreeNode node);
  void expand(const ResourceFile& scene, TreeId root);
  void create(const FileSection& written, TreeId id);
  void expand_model(const Rig& model, TreeId root);
  void add_bones(const Section& skeleton, TreeId id);
  void pose_bones(const Section& skeleton, TreeId id);

  Loader& loader_;
  ByName children_;
  ByName bones_;
  std::map<TreeId, std::vector<TreeId>> numbered_bones_;  // by skeleton
  ByName unique_names_;                                   // by owner
  std::map<const ResourceFile*, double> node_counts_;
  std::map<Path, std::optional<Rig>> loaded_models_;
  std::deque<Node> made_nodes_;  // what `imported` points at, where no model has it
};

}  // namespace riglint::godot
