#include "report/entries.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>
#include <type_traits>

#include "checks/registry.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Groups come in the order of their first findings.
template <typename KeyOf>
std::vector<CauseFindings> split_by(const std::vector<const Finding*>& findings, KeyOf key_of) {
  std::map<std::invoke_result_t<KeyOf, const Finding&>, std::size_t> places;
  std::vector<CauseFindings> groups;
  for (const Finding* finding : findings) {
    const auto [place, is_new] = places.try_emplace(key_of(*finding), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(finding);
  }
  return groups;
}

}  // namespace

std::vector<CauseFindings> group_by_cause(std::span<const Finding> findings) {
  std::vector<const Finding*> all;
  all.reserve(findings.size());
  for (const Finding& finding : findings) all.push_back(&finding);
  return split_by(all, [](const Finding& f) {
    return std::tie(f.check, f.kind, f.cause_type, f.cause_path, f.quiet, f.clip_source.file, f.home.file,
                    f.edit_at.file);
  });
}

std::vector<std::vector<CauseFindings>> group_by_control(std::span<const Finding> findings, bool with_quiet) {
  std::vector<const Finding*> driven;
  for (const Finding& finding : findings) {
    if (!finding.control.empty() && (with_quiet || !finding.quiet)) driven.push_back(&finding);
  }
  std::vector<std::vector<CauseFindings>> controls;
  for (const auto& of_control : split_by(driven, [](const Finding& f) { return f.control_path; })) {
    // A control is edited in its scene, so clip files are not told apart.
    controls.push_back(split_by(
        of_control, [](const Finding& f) { return std::tie(f.check, f.kind, f.cause_path, f.quiet); }));
  }
  return controls;
}

std::vector<ReportEntry> entries_of(std::span<const Finding> findings) {
  std::vector<CauseFindings> groups = group_by_cause(findings);
  using Position =
      std::tuple<std::string_view, std::string_view, bool, std::optional<std::size_t>, std::string_view>;
  const auto place_of = [](const Finding& finding, std::string_view path) {
    return Position{finding.check, finding.kind, finding.quiet, finding.clip_index, path};
  };
  std::map<Position, std::size_t> group_at;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Finding* finding : groups[i]) group_at.emplace(place_of(*finding, finding->cause_path), i);
  }
  // Each group's topmost cause above it, or itself.
  std::vector<std::size_t> heads(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::string_view path = groups[i].front()->cause_path;
    const bool chains = kind_of(*groups[i].front()).chains;
    heads[i] = i;
    for (std::size_t end = path.find('/', 1); chains && end != std::string::npos && heads[i] == i;
         end = path.find('/', end + 1)) {
      for (const Finding* finding : groups[i]) {
        const auto above = group_at.find(place_of(*finding, path.substr(0, end)));
        if (above != group_at.end()) heads[i] = above->second;
      }
    }
  }
  std::vector<ReportEntry> entries;
  std::map<std::size_t, std::size_t> entry_of;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    std::size_t head = i;
    while (heads[head] != head) head = heads[head];
    const auto [entry, is_new] = entry_of.try_emplace(head, entries.size());
    if (is_new) entries.push_back({groups[head], {}, groups[i].front()->severity});
    if (head != i) entries[entry->second].below.push_back(groups[i]);
  }
  return entries;
}

std::string brief_text(const CauseFindings& cause) {
  const Finding& worst = *cause.front();
  return fmt::format(
      "{}: {}{} in {}{}{}", worst.cause, value_text(worst),
      worst.node == worst.cause ? "" : " on " + worst.node,
      worst.clip_index ? fmt::format("{}, frame {}", clip_text(worst), worst.worst_frame) : "the rest pose",
      worst.displacement ? ", moving " + share_text(*worst.displacement) : "",
      cause.size() > 1 ? ", and in " + counted(cause.size() - 1, "more clip") : "");
}

}  // namespace riglint
