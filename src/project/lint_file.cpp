#include "project/lint_file.hpp"

#include <utility>

#include "formats/editor.hpp"
#include "formats/load.hpp"
#include "project/fingerprints.hpp"
#include "project/prepare.hpp"
#include "project/scene_record.hpp"
#include "project/shown_paths.hpp"
#include "project/waivers.hpp"
#include "repair/propose.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

void note_variants_left_out(const Rig& rig, const RigSettings& settings, FileResult& file) {
  std::vector<std::string> others;
  for (const Variant& each : rig.variants) {
    if (each != rig.variant) others.push_back(each.name);
  }
  const bool is_skin = rig.variant.kind == Variant::Kind::skin;
  if (others.empty() || (is_skin && settings.skin)) return;
  file.notices.push_back(fmt::format("linted the {}, and left out {}{}", rig.variant.text(),
                                     listed(others, 6), is_skin ? "; --skin all lints each" : ""));
}

FileResult blank_result(const Target& target, const LintOptions& options) {
  return {.path = path_as_shown(target.path), .fail_on = options.fail_on.value_or(target.config->fail_on)};
}

void lint_into(FileResult& file, const Rig& rig, const ClipHomes& homes, const Target& target,
               const LintOptions& options, const Workers& workers) {
  const RigSettings settings = settings_for(target, options);
  file.format = format_name(rig.origin.format);
  file.unsimulated = rig.unsimulated;
  file.notices = rig.notices;
  const FoundEngine found = engine_for(target, options);
  file.engine = {found.engine, found.source};
  if (!found.notice.empty()) file.notices.push_back(found.notice);
  for (const std::string& pattern : options.clips) {
    file.entry_uses.push_back(
        clip_pattern_use(pattern, !find_clips(rig, pattern).empty(), names_of(rig.clips)));
  }

  RigLoader load;
  const RigInSkin in_skin = [&](const std::string& skin) {
    if (!load) load = open_rig(*target.files, target.export_file.value_or(target.path));
    return prepare_loaded(target, options, load({.skin = skin})).rig;
  };
  add_findings(rig, homes, target, options, workers, settings.skin == every_skin ? in_skin : nullptr, file);
  note_variants_left_out(rig, settings, file);
}

}  // namespace

FileError file_error(ErrorCode code, std::string_view message) {
  return {std::string(error_code_name(code)), valid_utf8(message)};
}

EntryUse clip_pattern_use(const std::string& pattern, bool matches, std::span<const std::string_view> clips) {
  return {"--clip " + valid_utf8(pattern), matches ? "" : "no such clip" + did_you_mean(pattern, clips),
          true};
}

void add_findings(const Rig& rig, const ClipHomes& homes, const Target& target, const LintOptions& options,
                  const Workers& workers, const RigInSkin& in_skin, FileResult& file) {
  const RigSettings settings = settings_for(target, options);
  const std::vector<ActiveCheck> checks = active_checks(rig, settings);
  LintJob job{.settings = settings, .curves = options.curves, .checks = checks};
  if (!options.clips.empty()) {
    job.clips = chosen_clips(rig, options.clips);
  } else if (!homes.chosen.empty()) {
    job.clips.emplace(homes.chosen.begin(), homes.chosen.end());
  }
  RigResult result = lint_rig(rig, job, workers, in_skin);
  file.clips = std::move(result.clips);
  file.findings = std::move(result.findings);
  file.notices.insert(file.notices.end(), result.notices.begin(), result.notices.end());
  file.repository_path = repository_path(target.path, *target.config);
  for (ClipResult& clip : file.clips) clip.source = homes.source_of(clip.index);
  for (Finding& finding : file.findings) finding.clip_source = homes.source_of(finding.clip_index);
  add_fingerprints(rig, file);
  for (Finding& finding : file.findings) {
    const bool is_in_a_mix = finding.clip_index && *finding.clip_index >= homes.count;
    finding.fixable = is_in_a_mix ? Fixable::no : fixable(finding, edit_kinds(rig.origin.format));
  }
  name_controls(rig, file.findings);
  apply_waivers(target, checks, !job.clips, file);
}

FileResult lint_prepared(const Rig& rig, const ClipHomes& homes, const Target& target,
                         const LintOptions& options, const Workers& workers) {
  FileResult file = blank_result(target, options);
  lint_into(file, rig, homes, target, options, workers);
  return file;
}

std::optional<FileResult> lint_file(const Target& target, const LintOptions& options,
                                    const Workers& workers) {
  FileResult file = blank_result(target, options);
  const auto failed = [&](ErrorCode code, std::string_view message) {
    return FileResult{file.path, repository_path(target.path, *target.config), file.format,
                      file_error(code, message), file.fail_on};
  };
  try {
    if (target.refusal) throw InputError(*target.refusal);
    const std::optional<std::string> skin = settings_for(target, options).skin;
    PreparedRig prepared = prepare_rig(target, options, {.skin = skin == every_skin ? std::nullopt : skin});
    file.entry_uses = std::move(prepared.entry_uses);
    lint_into(file, prepared.rig, prepared.clip_homes, target, options, workers);
    return file;
  } catch (const InputError& error) {
    if (error.code() == ErrorCode::not_a_rig && !target.named) return std::nullopt;
    return failed(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(ErrorCode::too_large, "there is not enough memory to lint it");
  }
}

}  // namespace riglint
