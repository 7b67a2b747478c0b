// An export holds no trace of what its scene showed. The Blender add-on plays the scene beside the export,
// and leaves this record of where the two part, and of which controls move the exported nodes.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rig/mesh.hpp"

namespace riglint {

/// What an animator selects. It need not be in the export.
struct SceneControl {
  std::string name;
  std::string path;
};

/// All that one control moves in the viewport and not in the export, in one clip.
struct SceneDifference {
  std::string kind;
  SceneControl control;
  std::string node;  // the object or bone that has the setting
  std::vector<std::string> affected;
  std::string headline;
  std::string source;  // what drives it, where that is not its own keys
  std::string reason;  // why the export lacks it, where the headline does not say
  std::string fix;
  std::vector<double> shares;  // of the height, on each of the clip's frames
};

/// Where an exported node's scale comes from, in one clip.
struct SceneTrace {
  SceneControl control;
  std::string why;  // follows "the scale comes from"; empty where the node is the control
  /// By check, or under "" for any other: what to do where the check's own remedy does not fit the scene.
  std::map<std::string, std::string> fixes;
  std::map<std::string, std::string> offers;  // by check: what to try before its own remedy
  NodeId cause = no_id;                       // for a node that a repair added: the one that is to blame
};

struct SceneClip {
  int first_frame = 0;
  std::string skipped_because = "the scene did not play this clip";
  std::vector<double> shares;  // the whole difference, on each frame
  std::vector<SceneDifference> differences;
  std::map<NodeId, SceneTrace> traces;
  /// What the viewport showed, in the export's world. Each reads its frame from disk.
  std::map<int, std::function<Mesh()>> pictures;
};

struct Scene {
  bool was_compared = false;
  std::map<NodeId, NodeId> owners;  // of the nodes that a repair added: whose geometry each took over
  SceneClip rest;
  std::vector<SceneClip> clips;  // as the first of `Rig::clips`

  [[nodiscard]] const SceneClip& clip(std::optional<std::size_t> index) const {
    static const SceneClip unplayed;
    return !index ? rest : *index < clips.size() ? clips[*index] : unplayed;
  }
};

}  // namespace riglint
