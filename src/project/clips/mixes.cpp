#include "project/clips/mixes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "project/clips/clip_files.hpp"
#include "project/find/shown_paths.hpp"
#include "simulate/baked.hpp"
#include "simulate/mix_clips.hpp"
#include "support/capacity.hpp"
#include "support/glob.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Two globs multiply.
constexpr capacity::Limit mixes_of_a_rig{10'000, "mixes of one rig"};

std::string place_of_name(const Config& config, const LocatedName& name) {
  return fmt::format("{}:{}", path_as_shown(config.path), name.line_and_column);
}

double key_values_in(const Clip& clip) {
  std::size_t count = 0;
  for (const Track& track : clip.tracks) count += track.curve.values.size();
  for (const Layer& layer : clip.layers) {
    for (const Track& track : layer.tracks) count += track.curve.values.size();
  }
  return static_cast<double>(count);
}

class Mixer {
 public:
  Mixer(Rig& rig, const Target& target, bool has_all_clips)
      : rig_(rig),
        target_(target),
        config_(*target.config),
        has_all_clips_(has_all_clips),
        unmixed_(rig.clips.size()) {}

  void add(const MixEntry& entry) {
    const std::vector<std::size_t> overs = clips_named(entry.over);
    is_required_ = has_all_clips_ && is_meant_for_this_rig(entry);
    if (!note(entry.over, overs.empty() ? no_clip(entry.over) : "")) return;
    std::set<std::size_t> bases;
    for (const LocatedName& name : entry.clips) {
      std::vector<std::size_t> found = clips_named(name);
      const bool exists = !found.empty();
      if (overs.size() == 1) std::erase(found, overs.front());
      note(name, !exists ? no_clip(name) : found.empty() ? "a clip cannot be mixed with itself" : "");
      bases.insert(found.begin(), found.end());
    }
    const std::optional<NodeId> from = entry.from ? top_node(*entry.from, overs) : no_id;
    if (!from && !is_one_of_scenes(rig_)) return;
    require_room(entry, bases, overs);
    for (const std::size_t base : bases) {
      for (const std::size_t over : overs) {
        if (base != over) mix(base, over, from);
      }
    }
  }

  Mixes take() { return std::move(mixes_); }

 private:
  /// An earlier table's mix counts only by its exact name, so that "Run*" does not take in "Run+Aim".
  [[nodiscard]] std::vector<std::size_t> clips_named(const LocatedName& name) const {
    std::vector<std::size_t> found = find_clips(rig_, name.text);
    std::erase_if(found,
                  [&](std::size_t i) { return i >= unmixed_ && !same_name(rig_.clips[i].name, name.text); });
    return found;
  }

  /// A prop that has none of a shared table's clips, nor anything like them, is none of its business.
  [[nodiscard]] bool is_meant_for_this_rig(const MixEntry& entry) const {
    const auto is_near = [&](const LocatedName& name) {
      return !clips_named(name).empty() || !did_you_mean(name.text, names_of(rig_.clips)).empty();
    };
    return is_near(entry.over) || std::ranges::any_of(entry.clips, is_near) ||
           config_.is_for_one_file(*target_.files, entry);
  }

  [[nodiscard]] std::string no_clip(const LocatedName& name) const {
    std::string hint = did_you_mean(name.text, names_of(rig_.clips));
    if (hint.empty() && !rig_.clips.empty()) {
      const std::vector<std::string_view> names = names_of(rig_.clips);
      hint = "; it has " + listed(std::vector<std::string>(names.begin(), names.end()), 8);
    }
    return fmt::format("no clip \"{}\" to mix in {}{}", name.text, path_as_shown(target_.path), hint);
  }

  /// Returns whether all is well.
  bool note(const LocatedName& name, const std::string& problem) {
    mixes_.setting_uses.push_back({place_of_name(config_, name), problem, is_required_});
    return problem.empty();
  }

  std::optional<NodeId> top_node(const LocatedName& name, const std::vector<std::size_t>& overs) {
    const std::vector<NodeId> nodes = find_nodes(rig_, name.text);
    if (nodes.size() > 1) {
      fail(ErrorCode::config, "{}: {} nodes are named \"{}\"; give the path of one, such as \"{}\"",
           place_of_name(config_, name), nodes.size(), name.text, node_path(rig_, nodes[0]));
    }
    std::string problem;
    if (nodes.empty()) {
      problem = fmt::format("no node \"{}\" to mix from in {}{}", name.text, path_as_shown(target_.path),
                            did_you_mean(name.text, names_of(rig_.nodes)));
    } else if (std::ranges::none_of(overs, [&](std::size_t over) {
                 return keys_anything_from(rig_, rig_.clips[over], nodes[0]);
               })) {
      problem = fmt::format("{} has no keys on \"{}\" or below it in {}", rig_.clips[overs.front()].name,
                            name.text, path_as_shown(target_.path));
    }
    return note(name, problem) ? std::optional(nodes[0]) : std::nullopt;
  }

  void require_room(const MixEntry& entry, const std::set<std::size_t>& bases,
                    const std::vector<std::size_t>& overs) {
    const auto base_count = static_cast<double>(bases.size());
    const auto over_count = static_cast<double>(overs.size());
    const std::string place = place_of(config_, entry);
    capacity::require(static_cast<double>(mixes_.made.size()) + base_count * over_count, mixes_of_a_rig,
                      place);
    for (const std::size_t base : bases) key_values_ += over_count * key_values_in(rig_.clips[base]);
    for (const std::size_t over : overs) key_values_ += base_count * key_values_in(rig_.clips[over]);
    capacity::require(key_values_, capacity::key_values, place);
  }

  void mix(std::size_t base, std::size_t over, std::optional<NodeId> from) {
    Clip mixed = mix_clips(rig_, rig_.clips[base], rig_.clips[over], from.value_or(no_id));
    // One that is for another scene keeps its place, with no keys.
    if (!from ||
        (is_one_of_scenes(rig_) && key_values_in(rig_.clips[base]) * key_values_in(rig_.clips[over]) == 0)) {
      mixed = {static_cast<const ClipHeader&>(mixed)};
    }
    for (Deformer& deformer : rig_.deformers) {
      if (!runs_in(deformer, &mixed) &&
          (runs_in(deformer, &rig_.clips[base]) || runs_in(deformer, &rig_.clips[over]))) {
        deformer.clips.push_back(mixed.name);
      }
    }
    mixes_.made.push_back({mixed.name, rig_.clips[base].name});
    mixed.place = {settings_document(rig_, config_)};
    mixed.written_name.clear();
    mixed.mixed_from = {base, over};
    rig_.clips.push_back(std::move(mixed));
  }

  Rig& rig_;
  const Target& target_;
  const Config& config_;
  bool has_all_clips_;
  std::size_t unmixed_;
  bool is_required_ = false;  // of the table in hand
  double key_values_ = 0;
  Mixes mixes_;
};

}  // namespace

Mixes add_mixes(Rig& rig, const Target& target, bool has_all_clips) {
  Mixer mixer(rig, target, has_all_clips);
  for (const MixEntry* entry : target.config->mixes.covering(target.config->relative(target.path))) {
    mixer.add(*entry);
  }
  return mixer.take();
}

void extend_contacts(Rig& rig, const Mixes& mixes) {
  for (Contact& contact : rig.contacts) {
    for (const Mixes::Made& mix : mixes.made) {
      if (any_name_matches(contact.clips, mix.base)) contact.clips.push_back(mix.name);
    }
  }
}

std::vector<std::string> places_in(const Config& config, const MixEntry& entry) {
  std::vector<std::string> places{place_of_name(config, entry.over)};
  for (const LocatedName& name : entry.clips) places.push_back(place_of_name(config, name));
  if (entry.from) places.push_back(place_of_name(config, *entry.from));
  return places;
}

}  // namespace riglint
