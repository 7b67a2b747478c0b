#include "project/fingerprints.hpp"

#include <fmt/format.h>

#include <map>

#include "support/hash.hpp"

namespace riglint {
namespace {

/// Baselines store the result, so what goes into it must not change.
std::string fingerprint_of(const Finding& finding, std::string_view repository_path) {
  // Each part ends in a byte that no UTF-8 text has.
  return hex_hash_of(fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}{0}", "\xFF", finding.check, finding.kind,
                                 finding.clip, finding.cause_type, finding.cause_path, repository_path));
}

}  // namespace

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

}  // namespace riglint
