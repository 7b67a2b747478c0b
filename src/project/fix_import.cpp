#include "project/fix_import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checks/engine/import.hpp"
#include "formats/godot/import_file.hpp"
#include "project/find/shown_paths.hpp"
#include "repair/propose.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::uint32_t model_of(const Rig& rig, const Finding& finding) {
  return rig.clips[finding.clip_index.value_or(0)].place.document;
}

/// The finding that is the same fault in another version, or null.
const Finding* same_fault_in(const RepairedVersion& version, const Finding& finding) {
  const auto found = std::ranges::find(version.linted.findings, finding.fingerprint, &Finding::fingerprint);
  return found == version.linted.findings.end() ? nullptr : &*found;
}

/// Empty where the finding is gone or less grave, and no other fault is new.
std::string objection_to_cure(const RepairedVersion& before, const RepairedVersion& after,
                              const Finding& finding) {
  const Finding* left = same_fault_in(after, finding);
  if (left != nullptr && left->severity >= finding.severity) {
    return fmt::format("with those settings, {} would still be off by {}% of the height", left->clip,
                       rounded(100 * left->value));
  }
  for (const Finding& other : after.linted.findings) {
    if (is_fault(other) && same_fault_in(before, other) == nullptr) {
      return "with those settings, " + other.headline;
    }
  }
  return "";
}

/// Returns why not, or else takes the cure into `result`.
std::string try_cure(const ImportFixer& fixer, const Finding& finding, RepairResult& result) try {
  const std::shared_ptr<const RepairedVersion> before = result.version;
  const ImportSettings& settings = *before->rig.documents[model_of(before->rig, finding)].import_settings;
  const Path path = path_from_utf8(settings.path);
  if (!fixer.writes_beside_model) {
    return fmt::format("its cure is in {}, which only --in-place rewrites", path_as_shown(path));
  }
  if (settings.stored == ImportSettings::Stored::unreadably) {
    return fmt::format("{} cannot be read", path_as_shown(path));
  }
  const std::vector<std::string>& values = finding.remedies.front().settings;
  OverlayFiles files = before->files;
  files.put(path, godot::with_import_settings(files.open(path).read(), settings.player, values));
  const std::shared_ptr<const RepairedVersion> after = fixer.version_of(files);
  if (std::string objection = objection_to_cure(*before, *after, finding); !objection.empty()) {
    return objection;
  }

  std::vector<FindingOutcome>& outcomes = result.log.outcomes;
  for (const Finding& old : before->linted.findings) {
    const Finding* left = same_fault_in(*after, old);
    if (old.quiet || (left != nullptr && left->severity >= old.severity)) continue;
    const auto first_declined = std::ranges::find_if(outcomes, [](const auto& each) { return !each.repair; });
    outcomes.insert(first_declined, {old, result.log.repairs.size()});
  }
  Repair& repair = result.log.repairs.emplace_back(
      Repair{fmt::format("set {} in {}", listed(values), path_as_shown(path))});
  for (const std::string& value : values) repair.edits.push_back({"set " + value});
  result.version = after;
  return "";
} catch (const InputError& error) {
  return fmt::format("its import settings cannot be edited: {}", error.what());
}

/// The same, for a finding that the user may not have chosen.
std::string cure_or_reason(const ImportFixer& fixer, const Finding& finding, RepairResult& result) {
  if (finding.fixable == Fixable::no) return why_not_tried(finding, {});
  if (std::string reason = fixer.why_left(finding); !reason.empty()) return reason;
  if (finding.fixable == Fixable::yes || fixer.all) return try_cure(fixer, finding, result);
  RepairResult with_all{result.version};
  const std::string reason = try_cure(fixer, finding, with_all);
  return reason.empty() ? "it is only a note; --all repairs it too" : "it is only a note, and " + reason;
}

}  // namespace

void ImportFixer::cure(RepairResult& result) const {
  std::vector<FindingOutcome>& outcomes = result.log.outcomes;
  std::erase_if(outcomes,
                [](const FindingOutcome& each) { return !each.repair && is_cured_on_import(each.finding); });
  std::vector<FindingOutcome> declined;
  // A cure may take other findings with it, or leave a lesser one, so each starts the list again.
  for (std::shared_ptr<const RepairedVersion> version; version != result.version;) {
    version = result.version;
    declined.clear();
    for (const Finding& finding : version->linted.findings) {
      if (finding.quiet || !is_cured_on_import(finding) || version != result.version) continue;
      declined.push_back({finding, std::nullopt, cure_or_reason(*this, finding, result)});
    }
  }
  for (FindingOutcome& outcome : declined) {
    const auto first_lesser = std::ranges::find_if(outcomes, [&](const FindingOutcome& each) {
      return !each.repair && rank_of(outcome.finding) < rank_of(each.finding);
    });
    outcomes.insert(first_lesser, std::move(outcome));
  }
}

}  // namespace riglint
