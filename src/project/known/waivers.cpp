#include "project/known/waivers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "lint/settle.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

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

/// What a waiver's `files` take in of one rig: all of it, the clips that it borrows from some files, or what
/// must be edited in some of a scene's other files.
struct Reach {
  bool is_whole = false;
  std::set<std::string> clip_files;
  std::set<std::string> files_to_edit;

  [[nodiscard]] bool allows(const Waiver& waiver, const Finding& finding) const {
    if ((is_whole || files_to_edit.contains(finding.edit_at.file)) && waiver.allows(finding)) return true;
    if (!clip_files.contains(finding.clip_source.file)) return false;
    Finding in_its_file = finding;
    in_its_file.clip = finding.clip_source.name;
    return waiver.allows(in_its_file);
  }
};

}  // namespace

void apply_waivers(const Target& target, std::span<const ActiveCheck> checks, bool every_clip,
                   FileResult& file) {
  const Config& config = *target.config;
  std::map<const Waiver*, Reach> waivers;  // in the file's order
  for (const Waiver* waiver : config.waivers.covering(config.relative(target.path))) {
    waivers[waiver].is_whole = true;
  }
  for (const ClipResult& clip : file.clips) {
    if (clip.source.file.empty()) continue;
    for (const Waiver* waiver : config.waivers.covering(config.relative(path_from_utf8(clip.source.file)))) {
      waivers[waiver].clip_files.insert(clip.source.file);
    }
  }
  for (const Finding& finding : file.findings) {
    if (finding.lasting_path.empty() || finding.edit_at.file.empty()) continue;
    for (const Waiver* waiver :
         config.waivers.covering(config.relative(path_from_utf8(finding.edit_at.file)))) {
      waivers[waiver].files_to_edit.insert(finding.edit_at.file);
    }
  }
  std::erase_if(waivers, [&](const auto& each) {
    return std::ranges::none_of(
        checks, [&](const ActiveCheck& active) { return active.check->id == each.first->check; });
  });
  for (const auto& each : waivers) {
    // With only some clips linted, the finding may well be in another.
    const bool is_unused = every_clip && std::ranges::none_of(file.findings, [&](const Finding& finding) {
                             return each.second.allows(*each.first, finding);
                           });
    file.setting_uses.push_back(
        {place_of(config, *each.first), is_unused ? unused_waiver_text(*each.first, file.findings) : ""});
  }
  std::erase_if(file.findings, [&](const Finding& finding) {
    const auto waiver = std::ranges::find_if(
        waivers, [&](const auto& each) { return each.second.allows(*each.first, finding); });
    if (waiver != waivers.end()) file.waived.push_back({finding, waiver->first->reason});
    return waiver != waivers.end();
  });
  settle_statuses(file.clips, file.findings);
}

}  // namespace riglint
