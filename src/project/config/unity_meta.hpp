// Unity keeps a model's import settings in a `.meta` beside it. They say whether it is a Humanoid, which
// bones its avatar has, and whose avatar it copies.
#pragma once

#include <string>
#include <vector>

#include "rig/rig.hpp"
#include "support/file_source.hpp"

namespace riglint {

struct UnityMeta {
  struct Bone {
    std::string name;        // in the model
    std::string human_name;  // "LeftUpperLeg"
  };

  std::string guid;
  bool is_humanoid = false;
  std::string avatar_source_guid;  // of the model whose avatar it copies
  std::vector<Bone> avatar;        // empty where Unity maps the bones by itself
  bool has_translation_dof = false;
};

inline Path unity_meta_of(const Path& model) { return absolute_path(model) += ".meta"; }

/// All at its default for a model that has none. Throws `InputError` for one that cannot be read.
UnityMeta read_unity_meta(const Files& files, const Path& model);
/// The same, where `by_import_settings` has told the user of any error.
UnityMeta unity_meta_if_readable(const Files& files, const Path& model);

/// Gives each node its `avatar_role`. Returns false, and gives none, if the rig has no bone of the avatar.
bool mark_avatar(Rig& rig, const UnityMeta& meta);

}  // namespace riglint
