#include "project/waivers.hpp"

#include <algorithm>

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

}  // namespace

void apply_waivers(const Target& target, std::span<const ActiveCheck> checks, bool every_clip,
                   FileResult& file) {
  const Config& config = *target.config;
  const std::string relative = config.relative(target.path);
  std::vector<const Waiver*> waivers;
  for (const Waiver& waiver : config.waivers) {
    const auto is_waived = [&](const ActiveCheck& active) { return active.check->id == waiver.check; };
    if (!waiver.covers(relative) || std::ranges::none_of(checks, is_waived)) continue;
    waivers.push_back(&waiver);
    // With only some clips linted, the finding may well be in another.
    const bool is_unused = every_clip && std::ranges::none_of(file.findings, [&](const Finding& finding) {
                             return waiver.allows(finding);
                           });
    file.entry_uses.push_back(
        {place_of(config, waiver), is_unused ? unused_waiver_text(waiver, file.findings) : ""});
  }
  std::erase_if(file.findings, [&](const Finding& finding) {
    const auto waiver =
        std::ranges::find_if(waivers, [&](const Waiver* each) { return each->allows(finding); });
    if (waiver != waivers.end()) file.waived.push_back({finding, (*waiver)->reason});
    return waiver != waivers.end();
  });
  settle_statuses(file.clips, file.findings);
}

}  // namespace riglint
