#include "project/config/config.hpp"

#include <fmt/format.h>

#include "project/find/shown_paths.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {

bool Waiver::allows(const Finding& finding) const {
  const auto names = [&](std::string_view name) { return any_name_matches(nodes, name); };
  const ClipSource& source = finding.clip_source;
  const bool names_clip = any_name_matches(clips, finding.clip) ||
                          (!finding.lasting_clip.empty() && any_name_matches(clips, finding.lasting_clip)) ||
                          (!source.file.empty() && any_name_matches(clips, name_with_file(source)));
  return check == finding.check && (kind.empty() || kind == finding.kind) &&
         (nodes.empty() || names(finding.cause) || names(finding.cause_path) || names(finding.node)) &&
         (clips.empty() || (finding.clip_index && names_clip));
}

std::string Config::relative(const Path& file) const {
  return path_text(absolute_path(file).lexically_relative(folder));
}

RigSettings Config::settings_for(std::string_view relative_path) const {
  RigSettings merged = settings;
  for (const RigEntry* entry : rigs.covering(relative_path)) merged.overlay(entry->settings);
  return merged;
}

bool Config::is_for_one_file(const Files& files, const Entry& entry) const {
  if (entry.files.size() != 1) return false;
  try {
    static_cast<void>(files.open(as_on_disk(folder / path_from_utf8(entry.files[0]))));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::uint32_t settings_document(Rig& rig, const Config& config) {
  return add_document(rig,
                      {path_text(config.path), {.program = rig.origin().program}, Document::Role::settings});
}

std::string name_with_file(const ClipSource& source) {
  return fmt::format("{} ({})", source.name, path_text(path_from_utf8(source.file).stem()));
}

std::string place_of(const Config& config, const Entry& entry) {
  return fmt::format("{}:{}", path_as_shown(config.path), entry.line);
}

}  // namespace riglint
