#include "config/config.hpp"

#include "support/glob.hpp"

namespace riglint {
namespace {

void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

template <typename Value>
void replace_if_set(std::optional<Value>& value, const std::optional<Value>& later) {
  if (later) value = later;
}

}  // namespace

void RigSettings::overlay(const RigSettings& later) {
  // A fresh selection starts over.
  if (later.select) {
    select = later.select;
    extend_select.clear();
    ignore.clear();
  }
  for (const std::string& name : later.extend_select) std::erase(ignore, name);
  append(extend_select, later.extend_select);
  append(ignore, later.ignore);
  for (const auto& [id, settings] : later.checks) {
    for (const auto& [name, value] : settings.limits) checks[id].limits[name] = value;
    replace_if_set(checks[id].severity, settings.severity);
  }
  replace_if_set(fps, later.fps);
  replace_if_set(skin, later.skin);
  replace_if_set(floor_height, later.floor_height);
  replace_if_set(up, later.up);
  append(loops, later.loops);
  append(one_shots, later.one_shots);
  append(clips_from, later.clips_from);
}

bool Entry::covers(std::string_view relative_path) const {
  return files.empty() || any_path_matches(files, relative_path);
}

bool Waiver::allows(const Finding& finding) const {
  const auto names = [&](std::string_view name) { return any_name_matches(nodes, name); };
  return check == finding.check && (kind.empty() || kind == finding.kind) &&
         (nodes.empty() || names(finding.cause) || names(finding.cause_path) || names(finding.node)) &&
         (clips.empty() || (finding.clip_index && any_name_matches(clips, finding.clip)));
}

std::string Config::relative(const Path& file) const {
  return path_text(absolute_path(file).lexically_relative(folder));
}

RigSettings Config::settings_for(std::string_view relative_path) const {
  RigSettings merged = settings;
  for (const RigEntry& entry : rigs) {
    if (entry.covers(relative_path)) merged.overlay(entry.settings);
  }
  return merged;
}

bool Config::is_for_one_file(const Entry& entry) const {
  std::error_code ignored;
  return entry.files.size() == 1 &&
         std::filesystem::is_regular_file(folder / path_from_utf8(entry.files[0]), ignored);
}

}  // namespace riglint
