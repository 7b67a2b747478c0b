#include "project/lint_file.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "lint/lint_rig.hpp"
#include "project/prepare.hpp"
#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::vector<std::size_t> chosen_clips(const Rig& rig, const std::vector<std::string>& patterns) {
  std::vector<std::size_t> clips(patterns.empty() ? rig.clips.size() : 0);
  std::iota(clips.begin(), clips.end(), 0);
  for (const std::string& pattern : patterns) {
    std::ranges::copy(find_clips(rig, pattern), std::back_inserter(clips));
  }
  std::ranges::sort(clips);
  clips.erase(std::unique(clips.begin(), clips.end()), clips.end());
  return clips;
}

/// Lints the rig's other skins into `file`. A fault that they share folds into one finding, and a check that
/// ran on any skin has run.
void lint_other_skins(const Rig& first, const Target& target, const LintOptions& options, ThreadPool& pool,
                      FileResult& file) {
  // Each one reads the file again.
  capacity::require(static_cast<double>(first.skins.size()), {1000, "skins"}, "--skin all");
  for (const std::string& skin : first.skins) {
    if (skin == first.skin) continue;
    const Rig rig = prepare_rig(target, options, {.skin = skin}).rig;
    RigResult result =
        lint_rig(rig, chosen_clips(rig, options.clips), settings_for(target, options), false, {pool});
    for (Finding& finding : result.findings) {
      finding.skin = skin;
      file.findings.push_back(std::move(finding));
    }
    for (std::size_t c = 0; c < std::min(file.clips.size(), result.clips.size()); ++c) {
      ClipResult& clip = file.clips[c];
      if (clip.curves.empty()) clip.curves = std::move(result.clips[c].curves);
      for (std::size_t i = 0; i < clip.checks.size(); ++i) {
        if (result.clips[c].checks[i].reason.empty()) clip.checks[i].reason.clear();
      }
    }
  }
}

void note_skins_left_out(const Rig& rig, FileResult& file) {
  std::vector<std::string> others = rig.skins;
  std::erase(others, rig.skin);
  if (others.empty()) return;
  file.notices.push_back(
      fmt::format("linted the skin {}, and left out {}; --skin all lints each", rig.skin, listed(others, 6)));
}

/// Two characters in one scene may each have a Torso at fault.
void tell_namesakes_apart(std::vector<Finding>& findings) {
  std::map<std::string_view, std::set<std::string_view>> paths_by_name;
  for (const Finding& finding : findings) {
    if (finding.cause_id.type == ScaleSource::Type::node) {
      paths_by_name[finding.cause].insert(finding.cause_path);
    }
  }
  for (Finding& finding : findings) {
    if (finding.cause_id.type != ScaleSource::Type::node || paths_by_name[finding.cause].size() < 2) continue;
    finding.message += fmt::format(" (this {} is {})", finding.cause, finding.cause_path);
  }
}

/// FNV-1a. Baselines store the result, so neither the hash nor what goes into it may change.
std::string fingerprint_of(const Finding& finding, std::string_view repository_path) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const std::string_view part :
       std::initializer_list<std::string_view>{finding.check, finding.kind, finding.clip, finding.cause_type,
                                               finding.cause_path, repository_path}) {
    for (const char c : part) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
    hash = (hash ^ 0xFFU) * 0x100000001B3U;  // no UTF-8 text has this byte
  }
  return fmt::format("{:016x}", hash);
}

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

/// What to say of a waiver that matches none of these findings. A near miss is likelier a slip than a repair.
std::string unused_waiver_text(const Waiver& waiver, std::span<const Finding> findings) {
  std::vector<std::string_view> kinds;
  std::vector<std::string_view> clips;
  std::vector<std::string_view> nodes;
  for (const Finding& finding : findings) {
    if (finding.check != waiver.check) continue;
    kinds.push_back(finding.kind);
    clips.push_back(finding.clip);
    nodes.insert(nodes.end(), {finding.cause, finding.node});
  }
  const auto slip_in = [](std::span<const std::string> wanted, std::span<const std::string_view> names) {
    const bool matches =
        std::ranges::any_of(names, [&](auto name) { return any_name_matches(wanted, name); });
    return wanted.empty() || matches ? "" : did_you_mean(wanted.front(), names);
  };
  const std::span<const std::string> kind(&waiver.kind, waiver.kind.empty() ? 0 : 1);
  for (const std::string& hint :
       {slip_in(kind, kinds), slip_in(waiver.clips, clips), slip_in(waiver.nodes, nodes)}) {
    if (!hint.empty()) return "this waiver matches no finding" + hint + " If the fault is mended, remove it";
  }
  return "this waiver matches no finding; remove it if the fault is mended";
}

void apply_waivers(const Rig& rig, const Target& target, const LintOptions& options, FileResult& file) {
  const Config& config = *target.config;
  const std::string relative = config.relative(target.path);
  const std::vector<ActiveCheck> checks = active_checks(rig, settings_for(target, options));
  std::vector<const Waiver*> waivers;
  for (const Waiver& waiver : config.waivers) {
    const auto is_waived = [&](const ActiveCheck& active) { return active.check->id == waiver.check; };
    if (!waiver.covers(relative) || std::ranges::none_of(checks, is_waived)) continue;
    waivers.push_back(&waiver);
    // With only some clips linted, the finding may well be in another.
    const bool is_unused =
        options.clips.empty() &&
        std::ranges::none_of(file.findings, [&](const Finding& finding) { return waiver.allows(finding); });
    file.entry_uses.push_back(
        {place_of(config, waiver), is_unused ? unused_waiver_text(waiver, file.findings) : ""});
  }
  std::erase_if(file.findings, [&](const Finding& finding) {
    const auto waiver =
        std::ranges::find_if(waivers, [&](const Waiver* each) { return each->allows(finding); });
    if (waiver != waivers.end()) file.waived.push_back({finding, (*waiver)->reason});
    return waiver != waivers.end();
  });
}

void lint_into(FileResult& file, const Target& target, const LintOptions& options, const Crew& crew) {
  if (!target.unreadable_because.empty()) throw InputError(ErrorCode::unreadable, target.unreadable_because);
  const RigSettings settings = settings_for(target, options);
  const bool all_skins = settings.skin == every_skin;
  PreparedRig prepared = prepare_rig(target, options, {.skin = all_skins ? std::nullopt : settings.skin});
  const Rig& rig = prepared.rig;
  file.format = rig.format;
  file.unsimulated = rig.unsimulated;
  file.notices = rig.notices;
  file.entry_uses = std::move(prepared.entry_uses);
  for (const std::string& pattern : options.clips) {
    const std::vector<std::string_view> names = names_of(rig.clips);
    const bool matches = !find_clips(rig, pattern).empty();
    file.entry_uses.push_back(
        {"--clip " + valid_utf8(pattern), matches ? "" : "no such clip" + did_you_mean(pattern, names)});
  }

  RigResult result = lint_rig(rig, chosen_clips(rig, options.clips), settings, options.curves, crew);
  file.clips = std::move(result.clips);
  file.findings = std::move(result.findings);
  for (Finding& finding : file.findings) finding.skin = rig.skin;
  if (all_skins) lint_other_skins(rig, target, options, crew.pool, file);
  if (active_checks(rig, settings).empty()) {
    file.notices.emplace_back("no check is selected, so nothing was checked");
  }
  if (!settings.skin) note_skins_left_out(rig, file);
  fold_findings(file.findings);
  tell_namesakes_apart(file.findings);
  file.repository_path = repository_path(target.path, *target.config);
  add_fingerprints(rig, file);
  apply_waivers(rig, target, options, file);
  settle_statuses(file);
}

}  // namespace

std::optional<FileResult> lint_file(const Target& target, const LintOptions& options, const Crew& crew) {
  FileResult file{.path = valid_utf8(path_text(target.path)),
                  .fail_on = options.fail_on.value_or(target.config->fail_on)};
  const auto failed = [&](ErrorCode code, std::string_view message) {
    return FileResult{file.path, repository_path(target.path, *target.config), file.format,
                      FileError{std::string(error_code_name(code)), valid_utf8(message)}, file.fail_on};
  };
  try {
    lint_into(file, target, options, crew);
    return file;
  } catch (const InputError& error) {
    if (error.code() == ErrorCode::not_a_rig && !target.named) return std::nullopt;
    return failed(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(ErrorCode::too_large, "there is not enough memory to lint it");
  }
}

}  // namespace riglint
