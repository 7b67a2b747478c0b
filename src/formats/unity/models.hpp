// An FBX file as Unity imports it: mirrored in x, in metres, with y up, and with a fileID for each object
// that prefabs can name. To serve as an instance's source, it is written out as the prefab that it stands
// for.
#pragma once

#include <map>
#include <memory>

#include "formats/unity/clip_file.hpp"
#include "formats/unity/project.hpp"
#include "simulate/pose.hpp"

namespace riglint::unity {

struct ModelMesh {
  struct Bone {
    std::string name;
    Affine bone_from_mesh;
    bool has_weights = false;
  };

  Mesh mesh;
  std::vector<Bone> bones;               // by joint
  std::vector<std::string> morph_names;  // by morph
};

class Model {
 public:
  /// `rig` is what the FBX reader makes of the file.
  Model(Rig rig, const Path& path, const std::string& meta);

  [[nodiscard]] const Origin& origin() const { return rig_.origin(); }
  [[nodiscard]] bool bakes_axes() const { return bakes_axes_; }

  [[nodiscard]] std::string as_prefab(const std::string& guid) const;
  [[nodiscard]] std::optional<ModelMesh> mesh(FileId id) const;
  /// A take, or a range of one, with a key on each frame. Fails where it cannot be told which, or played.
  [[nodiscard]] StoredClip clip(FileId id) const;

 private:
  struct ClipRange {
    std::string name;
    std::string take;
    std::optional<std::pair<double, double>> frames;
    bool loops = false;
  };

  void read_settings(const Yaml& importer);
  void name_objects();
  /// From the `.meta`'s table by `name`, or else the hash of its type and `path`.
  FileId next_id(int class_id, std::string_view type, const std::string& name, const std::string& path);
  [[nodiscard]] Affine unity_from_node(NodeId node) const;
  [[nodiscard]] Transform local_of(const Channels& values, NodeId node) const;

  Rig rig_;
  std::string file_name_;
  double scale_ = 1;
  bool keeps_top_node_ = false;
  bool is_humanoid_ = false;
  bool bakes_axes_ = false;
  std::multimap<std::pair<int, std::string>, FileId> listed_ids_;
  std::map<std::string, int> namesakes_;
  std::vector<ClipRange> ranges_;

  NodeId root_ = 0;                 // the one top node, or one past the nodes for a root that Unity adds
  std::vector<std::string> paths_;  // by node, from the root
  std::vector<std::map<int, FileId>> ids_;  // by node and class
  std::map<FileId, const Part*> meshes_;
  std::map<FileId, std::size_t> clips_;  // into `ranges_`
};

/// The models of one prefab or scene, each read once.
class Models {
 public:
  explicit Models(Project& project) : project_(project) {}

  /// Null, with a notice, where it is missing or unreadable.
  const Model* find(const std::string& guid, std::string_view what);

 private:
  Project& project_;
  std::map<std::string, std::unique_ptr<Model>> models_;
};

/// The names that a `.meta` gives to the fileIDs of the objects in its asset.
struct ListedId {
  int class_id = 0;
  FileId id = 0;
  std::string name;
};
std::vector<ListedId> listed_ids(const Yaml& importer);

}  // namespace riglint::unity
