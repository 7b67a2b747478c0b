#include "project/config/unity_meta.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Those that keep their position keys under Translation DoF.
constexpr std::array<std::string_view, 8> bones_with_translation_dof{
    "Spine", "Chest", "UpperChest", "Neck", "LeftShoulder", "RightShoulder", "LeftUpperLeg", "RightUpperLeg"};

void replace_each(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

std::string unquoted_scalar(std::string text) {
  if (text.size() >= 2 && text.starts_with('\'')) {
    text = text.substr(1, text.size() - 2);
    replace_each(text, "''", "'");
  } else if (text.starts_with('"')) {
    replace_each(text, "\\x", "\\u00");  // the one escape that Unity writes and JSON lacks
    const nlohmann::json value = nlohmann::json::parse(text, nullptr, false);
    if (value.is_string()) return value.get<std::string>();
  }
  return text;
}

/// A key starts its line. Its value is read word by word, since Unity breaks a long one across lines.
UnityMeta parse_unity_meta(const std::string& text) {
  UnityMeta meta;
  std::istringstream words(text);
  const auto next = [&] {
    std::string word;
    words >> word;
    return word;
  };
  const auto words_until = [&](const auto& is_last) {
    std::vector<std::string> found;
    for (std::string word = next(); !word.empty() && !is_last(word); word = next()) found.push_back(word);
    return found;
  };
  for (std::string key = next(); !key.empty(); key = next()) {
    if (key == "guid:" && meta.guid.empty()) {
      meta.guid = next();
    } else if (key == "animationType:") {
      meta.is_humanoid = next() == "3";
    } else if (key == "hasTranslationDoF:") {
      meta.has_translation_dof = next() == "1";
    } else if (key == "boneName:") {
      const auto name = words_until([](const std::string& word) { return word == "humanName:"; });
      meta.avatar.push_back({unquoted_scalar(join(name, " ")), next()});
    } else if (key == "lastHumanDescriptionAvatarSource:") {
      const auto reference = words_until([](const std::string& word) { return word.ends_with('}'); });
      const auto guid = std::ranges::find(reference, "guid:");
      if (reference.end() - guid > 1) meta.avatar_source_guid = guid[1].substr(0, guid[1].find(','));
    } else if (key != "-") {
      words.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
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
