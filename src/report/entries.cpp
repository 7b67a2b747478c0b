#include "report/entries.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <type_traits>

#include "checks/registry.hpp"
#include "support/disjoint_sets.hpp"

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

/// A node or a control, with its files, and what two of its faults must share to have one root cause.
using Tie = std::tuple<std::string_view, std::string_view, std::string_view, std::optional<Remedy::Kind>,
                       std::optional<std::size_t>>;

/// A control ties all that it drives. A node's faults are tied by their remedy, or by a clip.
std::vector<Tie> ties_of(const CauseFindings& cause) {
  const Finding& worst = *cause.front();
  if (!worst.control.empty()) return {{worst.control_path, "control", "", std::nullopt, std::nullopt}};
  std::vector<Tie> ties;
  ties.reserve(cause.size() + 1);
  for (const Finding* each : cause) {
    ties.emplace_back(worst.cause_path, worst.cause_type, worst.home.file, std::nullopt, each->clip_index);
  }
  if (!worst.remedies.empty()) {
    // One edit mends them only if they are in one file. It may be to a node above, such as the root of two
    // feet.
    const std::string& file = worst.clip_source.file.empty() ? worst.edit_at.file : worst.clip_source.file;
    const Remedy& remedy = worst.remedies.front();
    std::string_view edited = worst.cause_path;
    if (const std::size_t above = edited.rfind('/' + remedy.node + '/');
        above != std::string_view::npos && remedy.node != worst.cause) {
      edited = edited.substr(0, above + 1 + remedy.node.size());
    }
    ties.emplace_back(edited, worst.cause_type, file, remedy.kind, std::nullopt);
  }
  return ties;
}

/// Each set is led by its first part. A quiet one ties no two together, and these come last.
DisjointSets tied_sets(const std::vector<ReportEntry>& parts) {
  DisjointSets sets(parts.size());
  std::map<Tie, std::uint32_t> part_with;
  for (std::uint32_t i = 0; i < parts.size(); ++i) {
    std::vector<Tie> ties = ties_of(parts[i].head);
    for (const CauseFindings& below : parts[i].below) {
      std::ranges::move(ties_of(below), std::back_inserter(ties));
    }
    for (const Tie& tie : ties) {
      const std::uint32_t other = sets.find(part_with.try_emplace(tie, i).first->second);
      const std::uint32_t own = sets.find(i);
      if (own == i || !parts[i].head.front()->quiet) sets.join(std::min(own, other), std::max(own, other));
    }
  }
  return sets;
}

bool lies_above(const Finding& upper, const Finding& lower) {
  return !upper.quiet && upper.control.empty() && lower.cause_path.starts_with(upper.cause_path + '/');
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

  DisjointSets sets = tied_sets(parts);
  std::vector<ReportEntry> entries;
  std::vector<std::size_t> entry_of(parts.size());
  for (std::uint32_t i = 0; i < parts.size(); ++i) {
    ReportEntry& part = parts[i];
    const std::uint32_t first = sets.find(i);
    if (first == i) {
      entry_of[i] = entries.size();
      entries.push_back(std::move(part));
      continue;
    }
    ReportEntry& entry = entries[entry_of[first]];
    if (lies_above(*part.head.front(), *entry.head.front())) std::swap(part.head, entry.head);
    entry.below.push_back(std::move(part.head));
    std::ranges::move(part.below, std::back_inserter(entry.below));
  }
  return entries;
}

}  // namespace riglint
