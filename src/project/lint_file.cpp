#include "project/lint_file.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "formats/load.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/shown_paths.hpp"
#include "project/known/waivers.hpp"
#include "project/prepare.hpp"
#include "project/scene_record.hpp"
#include "repair/propose.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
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

/// Those that the command line names, or that are in the clip files which the rig was added for. A mix is
/// chosen with either of its clips.
std::optional<std::vector<std::size_t>> clips_to_lint(const Rig& rig, const Target& target,
                                                      const LintOptions& options) {
  if (!options.clips.empty()) return chosen_clips(rig, options.clips);
  const auto is_in_chosen_file = [&](std::size_t clip) {
    const Document& file = rig.document_of(rig.clips[clip].place);
    return file.role == Document::Role::linked &&
           std::ranges::count(target.only_clips_of, absolute_path(path_from_utf8(file.path))) > 0;
  };
  std::vector<std::size_t> clips;
  for (std::size_t clip = 0; clip < rig.clips.size() && !target.only_clips_of.empty(); ++clip) {
    const auto& parts = rig.clips[clip].mixed_from;
    if (parts ? std::ranges::any_of(*parts, is_in_chosen_file) : is_in_chosen_file(clip))
      clips.push_back(clip);
  }
  return clips.empty() ? std::nullopt : std::optional(clips);
}

void name_files(const Rig& rig, const Config& config, FileResult& file) {
  const std::vector<ClipSource> sources = clip_sources(rig, config);
  for (ClipResult& clip : file.clips) clip.source = sources[clip.index];
  std::map<std::uint32_t, Location> documents;
  for (Finding& finding : file.findings) {
    if (finding.clip_index) finding.clip_source = sources[*finding.clip_index];
    if (finding.edit_place.document == 0) continue;
    const auto [known, is_new] = documents.try_emplace(finding.edit_place.document);
    const Path path = path_from_utf8(rig.document_of(finding.edit_place).path);
    if (is_new) known->second = {path_as_shown(path), repository_path(path, config)};
    finding.edit_at = known->second;
    finding.edit_at.line = finding.edit_place.line;
  }
}

/// Baselines store the result, so what goes into it must not change.
std::string fingerprint_of(const Finding& finding, std::string_view repository_path) {
  // Each part ends in a byte that no UTF-8 text has.
  return hex_hash_of(fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}{0}", "\xFF", finding.check, finding.kind,
                                 finding.clip, finding.cause_type, finding.cause_path, repository_path));
}

/// Names each finding in a way that survives a re-export.
void add_fingerprints(const Rig& rig, FileResult& file) {
  // Clips can share a name; each after the first is told apart by how many came before it.
  std::map<std::string_view, int> counts;
  std::vector<int> namesakes_before;
  namesakes_before.reserve(rig.clips.size());
  for (const Clip& clip : rig.clips) namesakes_before.push_back(counts[clip.name]++);
  for (Finding& finding : file.findings) {
    finding.fingerprint = fingerprint_of(finding, file.repository_path);
    if (const int before = finding.clip_index ? namesakes_before[*finding.clip_index] : 0; before > 0) {
      finding.fingerprint += fmt::format("-{}", before + 1);
    }
  }
}

FileResult blank_result(const Target& target, const LintOptions& options) {
  return {.path = path_as_shown(target.path),
          .repository_path = repository_path(target.path, *target.config),
          .fail_on = options.fail_on.value_or(target.config->fail_on)};
}

}  // namespace

FileError file_error(ErrorCode code, std::string_view message) {
  return {std::string(error_code_name(code)), valid_utf8(message)};
}

SettingUse clip_pattern_use(const std::string& pattern, bool matches,
                            std::span<const std::string_view> clips) {
  return {"--clip " + valid_utf8(pattern), matches ? "" : "no such clip" + did_you_mean(pattern, clips),
          true};
}

FileResult lint_prepared(const Rig& rig, const Target& target, const LintOptions& options,
                         const LintScope& scope, const Workers& workers) {
  const RigSettings settings = settings_for(target, options);
  FileResult file = blank_result(target, options);
  file.format = rig.origin().format;
  file.unsimulated = rig.unsimulated;
  file.notices = rig.notices;
  const FoundEngine found = engine_for(target, options);
  file.engine = {found.engine, found.source};
  if (!found.notice.empty()) file.notices.push_back(found.notice);
  for (const std::string& pattern : options.clips) {
    file.setting_uses.push_back(
        clip_pattern_use(pattern, !find_clips(rig, pattern).empty(), names_of(rig.clips)));
  }

  RigLoader load;
  const RigInSkin in_skin = [&](const std::string& skin) {
    if (!load) load = open_rig(*target.files, target.file_to_read());
    return prepare_loaded(target, options, load({.skin = skin})).rig;
  };
  const std::vector<ActiveCheck> checks = active_checks(rig, settings);
  const LintJob job{.settings = settings,
                    .clips = scope.clips ? scope.clips : clips_to_lint(rig, target, options),
                    .curves = options.curves,
                    .checks = checks};
  RigResult result =
      lint_rig(rig, job, workers, settings.skin == every_skin && !scope.is_one_variant ? in_skin : nullptr);
  file.clips = std::move(result.clips);
  file.findings = std::move(result.findings);
  file.notices.insert(file.notices.end(), result.notices.begin(), result.notices.end());
  note_variants_left_out(rig, settings, file);
  keep_own_findings(rig, file.findings);
  name_files(rig, *target.config, file);
  add_fingerprints(rig, file);
  for (Finding& finding : file.findings) {
    const bool is_in_a_mix = finding.clip_index && rig.clips[*finding.clip_index].mixed_from;
    finding.fixable = is_in_a_mix || is_mended_in_borrowed_mesh(rig, finding)
                          ? Fixable::no
                          : fixable(finding, edit_kinds_for(rig, finding));
  }
  name_controls(rig, file.findings);
  apply_waivers(target, checks, !job.clips, file);
  return file;
}

std::optional<FileResult> lint_file(const Target& target, const LintOptions& options,
                                    const Workers& workers) {
  std::string_view format;
  const auto failed = [&](ErrorCode code, std::string_view message) {
    FileResult file = blank_result(target, options);
    file.format = format;
    file.error = file_error(code, message);
    return file;
  };
  try {
    if (target.refusal) throw InputError(*target.refusal);
    const PreparedRig prepared =
        prepare_rig(target, options, read_options_for(settings_for(target, options)));
    format = prepared.rig.origin().format;
    FileResult file = lint_prepared(prepared.rig, target, options, {}, workers);
    file.setting_uses.insert(file.setting_uses.begin(), prepared.setting_uses.begin(),
                             prepared.setting_uses.end());
    return file;
  } catch (const InputError& error) {
    if (error.code() == ErrorCode::not_a_rig && !target.named) return std::nullopt;
    return failed(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(ErrorCode::too_large, "there is not enough memory to lint it");
  }
}

}  // namespace riglint
