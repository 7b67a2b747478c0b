#include "compare/match_clips.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// How many of the likeliest clips are played against one that lost its name.
constexpr std::size_t most_tries = 8;

/// Exporters put the object's name beside the action's: "Armature|Land" in FBX, "Land_Armature" in glTF.
std::string_view bare_clip_name(std::string_view name, const std::set<std::string>& objects) {
  if (!name.ends_with('|')) name.remove_prefix(name.rfind('|') + 1);
  for (const std::string_view object : objects) {
    const std::size_t cut = name.size() - object.size() - 1;
    if (name.size() > object.size() + 1 && name.ends_with(object) && name[cut] == '_') {
      return name.substr(0, cut);
    }
  }
  return name;
}

}  // namespace

ClipMatcher::ClipMatcher(const Versions& versions) {
  // Only what holds a skeleton lends its name. "Hit_Head" is not "Hit".
  std::set<std::string> objects;
  for (const std::size_t side : both_sides) {
    const RigFacts& facts = versions.facts(side);
    for (NodeId id = 0; id < facts.rig().nodes.size(); ++id) {
      if (facts.depth(id) == 0 && !facts.holds_geometry(id) && !facts.children(id).empty()) {
        objects.insert(composed(facts.rig().nodes[id].name));
      }
    }
  }
  for (const std::size_t side : both_sides) {
    for (const Clip& clip : versions.rig(side).clips) {
      const std::string name = is_unnamed(clip.name) ? "" : composed(clip.name);
      names_[side].push_back(name);
      bare_names_[side].emplace_back(bare_clip_name(name, objects));
    }
    is_matched_[side].resize(names_[side].size());
  }
  match_names(names_, Namesakes::wait);
  match_names(bare_names_, Namesakes::wait);
}

void ClipMatcher::add(const ClipPair& pair) {
  pairs_.push_back(pair);
  for (const std::size_t side : both_sides) is_matched_[side][pair[side]] = true;
}

std::vector<std::size_t> ClipMatcher::unmatched(std::size_t side) const {
  std::vector<std::size_t> clips;
  for (std::size_t i = 0; i < is_matched_[side].size(); ++i) {
    if (!is_matched_[side][i]) clips.push_back(i);
  }
  return clips;
}

void ClipMatcher::match_names(const Both<std::vector<std::string>>& names, Namesakes namesakes) {
  std::map<std::string_view, Both<std::vector<std::size_t>>> by_name;
  for (const std::size_t side : both_sides) {
    for (const std::size_t clip : unmatched(side)) by_name[names[side][clip]][side].push_back(clip);
  }
  for (const auto& [name, clips] : by_name) {
    const auto [fewer, more] = std::minmax({clips[old_side].size(), clips[new_side].size()});
    if (more > 1 && namesakes == Namesakes::wait) continue;
    for (std::size_t i = 0; i < fewer; ++i) add({clips[old_side][i], clips[new_side][i]});
  }
}

void ClipMatcher::match_the_rest(const std::function<double(const ClipPair&)>& rough_gap,
                                 const std::function<bool(const ClipPair&)>& draw_the_same) {
  // Namesakes first, so that a copy under another name cannot take a clip from its own match.
  for (const bool renamed : {false, true}) {
    for (const std::size_t old_clip : unmatched(old_side)) {
      std::vector<std::pair<double, std::size_t>> likeliest;
      for (const std::size_t new_clip : unmatched(new_side)) {
        if (is_renamed({old_clip, new_clip}) != renamed) continue;
        const double gap = rough_gap({old_clip, new_clip});
        if (std::isfinite(gap)) likeliest.emplace_back(gap, new_clip);
      }
      std::ranges::sort(likeliest);
      likeliest.resize(std::min(likeliest.size(), most_tries));
      const auto found = std::ranges::find_if(likeliest, [&](const auto& tried) {
        return draw_the_same({old_clip, tried.second});
      });
      if (found != likeliest.end()) add({old_clip, found->second});
    }
  }
  match_names(names_, Namesakes::in_order);
  match_names(bare_names_, Namesakes::in_order);
}

bool ClipMatcher::is_renamed(const ClipPair& pair) const {
  return bare_names_[old_side][pair[old_side]] != bare_names_[new_side][pair[new_side]];
}

}  // namespace riglint
