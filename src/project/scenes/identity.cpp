#include "project/scenes/identity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "lint/settle.hpp"
#include "project/find/shown_paths.hpp"
#include "project/scenes/instances.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr char copy_mark = '+';

auto place_key(const Place& place) { return std::tuple(place.document, place.index, place.line); }

std::set<std::string> faults_in(const FileResult& file) {
  std::set<std::string> faults;
  for (const Finding& finding : file.findings) {
    if (!finding.quiet) faults.insert(fault_of_copy(finding));
  }
  return faults;
}

}  // namespace

NodeId node_at_fault(const Finding& finding) {
  return finding.cause_id.type == ScaleSource::Type::node ? finding.cause_id.index : finding.node_id;
}

void name_for_good(const Rig& rig, std::vector<Finding>& findings) {
  if (findings.empty()) return;
  const Instances instances(rig);
  for (Finding& finding : findings) {
    if (finding.clip_index) finding.lasting_clip = rig.clips[*finding.clip_index].name_in_file();
    finding.lasting_path = finding.cause_path;
    if (finding.cause_id.type != ScaleSource::Type::node || finding.cause_place.document == 0) continue;
    const NodeId cause = finding.cause_id.index;
    const std::vector<NodeId> roots = instances.roots_above(cause);
    // What an instance overrides is written in a scene further out.
    const auto written_in = std::ranges::find(roots, finding.cause_place.document,
                                              [&](NodeId root) { return rig.nodes[root].instance_of; });
    if (roots.empty()) continue;
    const NodeId root = written_in == roots.end() ? roots.back() : *written_in;
    const Path file = absolute_path(path_from_utf8(rig.document_of(finding.cause_place).path));
    const Path folder = absolute_path(path_from_utf8(rig.documents.front().path)).parent_path();
    finding.lasting_path =
        path_as_shown(file.lexically_proximate(folder)) + ':' + instances.path_below(root, cause);
  }
}

void tell_copies_apart(std::vector<Finding>& findings) {
  std::map<std::string, std::size_t> counts;
  for (const Finding& finding : findings) ++counts[finding.fingerprint];
  for (Finding& finding : findings) {
    if (counts[finding.fingerprint] == 1) continue;
    finding.fingerprint += copy_mark + hex_hash_of(finding.clip + '\n' + finding.cause_path);
  }
}

std::string fault_of_copy(const Finding& finding) {
  return finding.fingerprint.substr(0, finding.fingerprint.find(copy_mark));
}

void fold_copies(const Rig& rig, std::vector<Finding>& findings) {
  // Figures that were copied by hand are no instances, but may all play one clip that is at fault.
  const auto key_of = [&](const Finding& f) {
    const bool is_in_shared_keys = f.clip_index && f.cause_place.document == 0 && f.edit_place.document != 0;
    const Place clip = f.clip_index && f.home.file.empty() ? rig.clips[*f.clip_index].place : Place();
    return std::tuple(is_in_shared_keys && f.home.file.empty()
                          ? fmt::format("{} {} {}", f.check, f.kind, f.headline)
                          : fault_of_copy(f),
                      clip.document, clip.line);
  };
  std::map<decltype(key_of(Finding())), std::size_t> first_of;
  std::vector<Finding> kept;
  std::vector<std::vector<std::string>> others;
  for (Finding& finding : findings) {
    const auto [first, is_new] = first_of.try_emplace(key_of(finding), kept.size());
    if (is_new) {
      kept.push_back(std::move(finding));
      others.emplace_back();
    } else if (finding.home.file.empty()) {
      others[first->second].push_back(finding.cause_path);
    }
  }
  // Two players may each have a clip of one name on one node.
  std::map<std::string, std::map<std::tuple<std::uint32_t, std::uint32_t, int>, Finding*>> namesakes;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    Finding& finding = kept[i];
    if (!others[i].empty()) finding.add(Detail::Kind::aside, "the same goes for " + listed(others[i]));
    if (!finding.home.file.empty()) continue;
    finding.fingerprint = fault_of_copy(finding);
    if (finding.clip_index) {
      namesakes[finding.fingerprint][place_key(rig.clips[*finding.clip_index].place)] = &finding;
    }
  }
  for (const auto& [fingerprint, by_clip] : namesakes) {
    int count = 0;
    for (const auto& [place, finding] : by_clip) {
      if (++count > 1) finding->fingerprint += fmt::format("-{}", count);
    }
  }
  findings = std::move(kept);
}

void fold_copies(const FileResult& before, const FileResult& after, FindingDifferences& differences) {
  const auto keep_news = [](std::vector<Finding>& findings, std::set<std::string> told) {
    std::erase_if(findings, [&](Finding& finding) {
      return !told.insert(finding.fingerprint = fault_of_copy(finding)).second;
    });
  };
  keep_news(differences.added, faults_in(before));
  keep_news(differences.mended, faults_in(after));
  std::set<std::string> told;
  std::erase_if(differences.worse, [&](WorseFinding& worse) {
    return !told.insert(worse.finding.fingerprint = fault_of_copy(worse.finding)).second;
  });
}

void report_once(std::vector<FileResult>& files) {
  std::set<std::pair<std::string, std::string>> told;  // a scene, and a fingerprint
  const auto erase_findings = [](FileResult& file, auto is_repeated) {
    std::erase_if(file.baselined, is_repeated);
    std::erase_if(file.waived, [&](const Waived& waived) { return is_repeated(waived.finding); });
    if (std::erase_if(file.findings, is_repeated) > 0) settle_statuses(file.clips, file.findings);
  };
  for (const FileResult& file : files) {
    const auto note = [&](const Finding& finding) {
      if (finding.home.file.empty()) told.emplace(file.repository_path, finding.fingerprint);
    };
    std::ranges::for_each(file.findings, note);
    std::ranges::for_each(file.baselined, note);
    std::ranges::for_each(file.waived, note, &Waived::finding);
  }
  for (FileResult& file : files) {
    erase_findings(file, [&](const Finding& finding) {
      return !finding.home.file.empty() &&
             !told.emplace(finding.home.repository_path, finding.fingerprint).second;
    });
  }
}

}  // namespace riglint
