#include "report/entries.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <tuple>
#include <type_traits>

#include "checks/registry.hpp"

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

std::vector<CauseFindings> split_by_cause(const std::vector<const Finding*>& findings) {
  return split_by(findings, [](const Finding& f) {
    return std::tie(f.check, f.kind, f.cause_type, f.cause_path, f.quiet, f.clip_source.file, f.home.file,
                    f.edit_at.file);
  });
}

std::vector<ReportEntry> chains_of(const std::vector<CauseFindings>& groups) {
  using Position =
      std::tuple<std::string_view, std::string_view, bool, std::optional<std::size_t>, std::string_view>;
  const auto position_of = [](const Finding& finding, std::string_view path) {
    return Position{finding.check, finding.kind, finding.quiet, finding.clip_index, path};
  };
  std::map<Position, std::size_t> group_at;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Finding* finding : groups[i]) group_at.emplace(position_of(*finding, finding->cause_path), i);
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
        const auto above = group_at.find(position_of(*finding, path.substr(0, end)));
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

/// What must be edited, and how: a path, the files that it is in, and a remedy, or else the kind of finding.
using Mend = std::array<std::string_view, 6>;

Mend mend_of(const CauseFindings& cause) {
  const Finding& f = *cause.front();
  if (!f.control.empty()) return {f.control_path};
  return {f.cause_path,
          f.cause_type,
          f.clip_source.file,
          f.home.file,
          f.edit_at.file,
          f.remedies.empty() ? std::string_view(f.kind) : remedy_name(f.remedies.front().kind)};
}

}  // namespace

std::vector<CauseFindings> group_by_cause(std::span<const Finding> findings) {
  std::vector<const Finding*> all;
  all.reserve(findings.size());
  for (const Finding& finding : findings) all.push_back(&finding);
  return split_by_cause(all);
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
  return chains_of(group_by_cause(findings));
}

std::vector<ReportEntry> root_causes_of(std::span<const Finding> findings, bool with_quiet) {
  std::vector<ReportEntry> parts;
  for (const std::vector<CauseFindings>& driven : group_by_control(findings, with_quiet)) {
    for (const CauseFindings& cause : driven) parts.push_back({cause, {}, cause.front()->severity});
  }
  std::vector<const Finding*> undriven;
  for (const Finding& finding : findings) {
    if (finding.control.empty() && (with_quiet || !finding.quiet)) undriven.push_back(&finding);
  }
  std::ranges::move(chains_of(split_by_cause(undriven)), std::back_inserter(parts));
  std::ranges::stable_sort(parts, {}, [](const ReportEntry& part) {
    return std::pair(part.head.front()->quiet, -static_cast<int>(part.severity));
  });

  std::map<Mend, Mend> mended_with;  // the head of the chain that a cause is in
  for (const ReportEntry& part : parts) {
    for (const CauseFindings& below : part.below) {
      if (!part.head.front()->quiet) mended_with.emplace(mend_of(below), mend_of(part.head));
    }
  }
  const auto root_of = [&](const ReportEntry& part) {
    Mend mend = mend_of(part.head);
    // Each step leads up the hierarchy, so this ends.
    for (auto above = mended_with.find(mend); above != mended_with.end(); above = mended_with.find(mend)) {
      mend = above->second;
    }
    return mend;
  };
  std::vector<ReportEntry> entries;
  std::map<Mend, std::size_t> entry_of;
  for (const ReportEntry& part : parts) {
    const Mend root = root_of(part);
    const auto [place, is_new] = entry_of.try_emplace(root, entries.size());
    ReportEntry& entry =
        is_new ? entries.emplace_back(ReportEntry{.severity = part.severity}) : entries[place->second];
    (entry.head.empty() && mend_of(part.head) == root ? entry.head : entry.below.emplace_back()) = part.head;
    entry.below.insert(entry.below.end(), part.below.begin(), part.below.end());
  }
  return entries;
}

}  // namespace riglint
