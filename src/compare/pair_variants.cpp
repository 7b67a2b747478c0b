#include "compare/pair_variants.hpp"

#include <algorithm>

#include "support/normal_form.hpp"

namespace riglint {

VariantPlan plan_variants(const Rig& before, const Rig& after) {
  if (before.origin().format != after.origin().format) return {};
  VariantPlan plan{.unpaired = {before.variants, after.variants}};
  auto& [went, came] = plan.unpaired;
  // A file with one scene does not name it.
  if (went.empty() || came.empty()) {
    std::erase(went, before.variant);
    std::erase(came, after.variant);
  }
  for (const Variant& each : after.variants) {
    auto old = std::ranges::find(went, each);
    if (old == went.end()) {
      old = std::ranges::find_if(went, [&](const Variant& was) { return same_name(was.name, each.name); });
    }
    if (old == went.end()) continue;
    plan.others.push_back({old->name, each.name});
    went.erase(old);
    std::erase(came, each);
  }
  // Exporters drop the names of scenes.
  const auto has_no_name = [](const Variant& each) { return is_unnamed(each.name); };
  if (went.size() == came.size() &&
      (std::ranges::all_of(went, has_no_name) || std::ranges::all_of(came, has_no_name))) {
    for (std::size_t i = 0; i < went.size(); ++i) plan.others.push_back({went[i].name, came[i].name});
    plan.unpaired = {};
  }
  // The usual scene is the one that a game loads. The usual skin is only the fullest, which an edit may
  // change.
  const bool are_a_pair = std::erase(plan.others, VariantPair{before.variant.name, after.variant.name}) > 0;
  if (!are_a_pair && !skin_of(after).empty() && !plan.others.empty()) {
    auto first = std::ranges::find(plan.others, VariantPair{after.variant.name, after.variant.name});
    if (first == plan.others.end()) {
      first = std::ranges::find(plan.others, VariantPair{before.variant.name, before.variant.name});
    }
    if (first == plan.others.end()) first = plan.others.begin();
    plan.first = *first;
    plan.others.erase(first);
  }
  return plan;
}

bool ToldChanges::add_if_news(const RigDifference& difference) {
  std::map<Subject, double> changes;
  const auto add_all = [&](std::string_view kind, const std::vector<std::string>& names) {
    for (const std::string& name : names) changes[{kind, name}] = 0;
  };
  const auto add_clip = [&](const ClipDifference& clip) {
    if (clip.status == ClipStatus::same) return;
    changes[{clip_status_name(clip.status), clip.name}] = clip.has_moved ? clip.displacement.value_or(0) : 0;
    if (clip.part_switch) add_all("drawn", {clip.part_switch->part});
    if (clip.order_switch) add_all("in front", {clip.order_switch->front});
  };
  std::ranges::for_each(difference.clips, add_clip);
  add_clip(difference.rest_pose);
  add_all("node", difference.nodes.added);
  add_all("node", difference.nodes.removed);
  for (const NodeRename& node : difference.nodes.renamed) add_all("node", {node.name});
  add_all(difference.mesh.differs() ? "part" : "shape", difference.mesh.parts);
  const bool is_news = !difference.are_related || std::ranges::any_of(changes, [&](const auto& change) {
    const auto told = told_.find(change.first);
    return told == told_.end() || change.second > 2 * told->second;
  });
  if (!is_news) return false;
  for (const auto& [subject, share] : changes) told_[subject] = std::max(told_[subject], share);
  return true;
}

}  // namespace riglint
