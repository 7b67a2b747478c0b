#include "project/config/unity_meta.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "formats/unity/yaml.hpp"
#include "support/error.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Those that keep their position keys under Translation DoF.
constexpr std::array<std::string_view, 8> bones_with_translation_dof{
    "Spine", "Chest", "UpperChest", "Neck", "LeftShoulder", "RightShoulder", "LeftUpperLeg", "RightUpperLeg"};

UnityMeta parse_unity_meta(const std::string& text) {
  constexpr int humanoid = 3;
  refuse_merge_conflict(text);
  const unity::YamlTree tree(text);
  const unity::Yaml importer = tree.root()["ModelImporter"];
  const unity::Yaml description = importer["humanDescription"];
  UnityMeta meta{.guid = tree.root()["guid"].text(),
                 .is_humanoid = importer["animationType"].integer() == humanoid,
                 .avatar_source_guid = importer["lastHumanDescriptionAvatarSource"]["guid"].text(),
                 .has_translation_dof = description["hasTranslationDoF"].flag()};
  for (const unity::Yaml bone : description["human"].items()) {
    meta.avatar.push_back({bone["boneName"].text(), bone["humanName"].text()});
  }
  return meta;
}

}  // namespace

UnityMeta read_unity_meta(const Files& files, const Path& model) {
  if (!files.has(unity_meta_of(model))) return {};
  const std::string bytes = files.open(unity_meta_of(model)).read();
  refuse_lfs_pointer(bytes);
  return parse_unity_meta(decode_text(bytes));
}

UnityMeta unity_meta_if_readable(const Files& files, const Path& model) try {
  return read_unity_meta(files, model);
} catch (const InputError&) {
  return {};
}

bool mark_avatar(Rig& rig, const UnityMeta& meta) {
  std::map<std::string_view, AvatarRole> listed_roles;
  for (const UnityMeta::Bone& bone : meta.avatar) {
    const bool has_dof =
        meta.has_translation_dof && std::ranges::count(bones_with_translation_dof, bone.human_name) > 0;
    listed_roles[without_namespace(bone.name)] =
        bone.human_name == "Hips" || has_dof ? AvatarRole::moves : AvatarRole::turns;
  }
  const auto is_listed = [&](const Node& node) {
    return listed_roles.contains(without_namespace(node.name));
  };
  if (std::ranges::none_of(rig.nodes, is_listed)) return false;
  for (Node& node : rig.nodes) {
    node.avatar_role = is_listed(node) ? listed_roles.at(without_namespace(node.name)) : AvatarRole::outside;
  }
  return true;
}

}  // namespace riglint
