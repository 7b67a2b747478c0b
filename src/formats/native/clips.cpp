#include "formats/native/clips.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "formats/native/deformers.hpp"
#include "formats/native/fields.hpp"
#include "formats/native/keys.hpp"
#include "formats/native/node_names.hpp"
#include "formats/native/quaternion_keys.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::native {
namespace {

constexpr double default_fps = 24;
constexpr std::string_view morph_prefix = "morph.";

/// What a track's "property" means.
struct Channel {
  enum class Owner : std::uint8_t { node, deformer, morph };
  Owner owner = Owner::node;
  Property property = Property::parameter;
  std::uint32_t first_component = 0;
  ValueForm form{1, [](JsonValue json) { return Vec3{read_number(json)}; }};
};

/// Every property but morph weights, whose names are the rig's own.
class ChannelNames {
 public:
  explicit ChannelNames(int dimensions) {
    add_vector("position", Property::translation,
               {dimensions, [=](JsonValue json) { return read_point(json, dimensions); }});
    if (dimensions == 2) {
      add("rotation", {.property = Property::euler_deg,
                       .first_component = 2,
                       .form = {1, [](JsonValue json) { return Vec3{read_rotation_deg(json, 2).z}; }}});
    } else {
      add_vector("rotation", Property::euler_deg,
                 {3, [](JsonValue json) { return read_rotation_deg(json, 3); }});
    }
    add_vector("scale", Property::scale,
               {dimensions, [=](JsonValue json) { return read_scale(json, dimensions); }});
    add_vector("skew", Property::skew_deg, {2, [](JsonValue json) { return read_vector(json, 2); }});
    for (const char* name : {"amount", "strength"}) {
      add(name, {.owner = Channel::Owner::deformer, .form = deformer_value_form(name)});
    }
  }

  [[nodiscard]] Channel at(JsonValue property) const {
    const std::string_view name = property.string();
    if (name.starts_with(morph_prefix) && name != morph_prefix) return {.owner = Channel::Owner::morph};
    const auto found = std::ranges::find(names_, name);
    if (found != names_.end()) return channels_[static_cast<std::size_t>(found - names_.begin())];
    property.fail(fmt::format("unknown property \"{}\": this rig has {} and morph.NAME{}", name,
                              join(names_, ", "), did_you_mean(name, names_)));
  }

 private:
  void add(std::string name, Channel channel) {
    names_.push_back(std::move(name));
    channels_.push_back(std::move(channel));
  }

  void add_vector(std::string_view name, Property property, const ValueForm& form) {
    add(std::string(name), {.property = property, .form = form});
    for (std::uint32_t axis = 0; axis < static_cast<std::uint32_t>(form.width); ++axis) {
      add(fmt::format("{}.{}", name, "xyz"[axis]), {.property = property, .first_component = axis});
    }
  }

  std::vector<std::string> names_;
  std::vector<Channel> channels_;
};

/// Finds what tracks key.
class Targets {
 public:
  Targets(const Rig& rig, NodeNames::Namespaces namespaces) : rig_(rig), nodes_(rig, namespaces) {
    for (const Deformer& deformer : rig.deformers) amounts_.emplace(deformer.name, deformer.amount);
    for (const Part& part : rig.parts) {
      for (const ParameterId id : part.morph_parameters) {
        if (id != no_id) morphs_[part.node].emplace(rig.parameters[id].name, id);
      }
    }
  }

  /// A node or a parameter.
  [[nodiscard]] std::optional<std::uint32_t> find(JsonValue track, Channel::Owner owner) const {
    const JsonValue target = track.at("target");
    if (owner == Channel::Owner::deformer) {
      const std::optional<ParameterId> id = find_in(amounts_, target.string());
      return id && rig_.parameters[*id].name == track.at("property").string() ? id : std::nullopt;
    }
    const std::optional<NodeId> node = nodes_.find(target.string(), target);
    return node && owner == Channel::Owner::morph ? find_in(morphs_of(*node), morph_name(track)) : node;
  }

  [[noreturn]] void fail_unmatched(JsonValue track, Channel::Owner owner) const {
    const JsonValue target = track.at("target");
    const std::string_view name = target.string();
    const std::optional<ParameterId> keyable = find_in(amounts_, name);
    if (keyable && (owner == Channel::Owner::deformer || !nodes_.find(name, target))) {
      target.fail(fmt::format("\"{}\" is a deformer, whose property is \"{}\"", name,
                              rig_.parameters[*keyable].name));
    }
    if (owner == Channel::Owner::deformer) {
      target.fail(nodes_.find(name, target)
                      ? fmt::format("\"{}\" is a node, and only a deformer has an amount or a strength", name)
                      : fmt::format("no deformer is named \"{}\"{}", name, suggestion(amounts_, name)));
    }
    const Parameters& morphs = morphs_of(nodes_.at(target));
    track.at("property")
        .fail(fmt::format("\"{}\" has no morph named \"{}\"{}", name, morph_name(track),
                          suggestion(morphs, morph_name(track))));
  }

 private:
  using Parameters = std::map<std::string_view, ParameterId>;

  static std::string_view morph_name(JsonValue track) {
    return track.at("property").string().substr(morph_prefix.size());
  }

  static std::optional<ParameterId> find_in(const Parameters& parameters, std::string_view name) {
    const auto found = parameters.find(name);
    return found == parameters.end() ? std::nullopt : std::optional(found->second);
  }

  static std::string suggestion(const Parameters& parameters, std::string_view name) {
    std::vector<std::string_view> names;
    for (const auto& parameter : parameters) names.push_back(parameter.first);
    return did_you_mean(name, names);
  }

  [[nodiscard]] const Parameters& morphs_of(NodeId node) const {
    static const Parameters none;
    const auto found = morphs_.find(node);
    return found == morphs_.end() ? none : found->second;
  }

  const Rig& rig_;
  NodeNames nodes_;
  Parameters amounts_;
  std::map<NodeId, Parameters> morphs_;
};

void read_span(JsonValue json, Clip& clip) {
  double first_key = 0;
  std::optional<double> last_key;
  for (const JsonValue track : json.array_or_empty("tracks")) {
    const JsonValue keys = track.at("keys");
    const double last = keys[keys.size() - 1][0].number();
    first_key = std::min(first_key, std::floor(keys[0][0].number()));
    last_key = std::max(last_key.value_or(last), last);
  }
  const auto start = json.find("start");
  const auto length = json.find("length");
  const double first_frame = start ? read_whole_frame(*start) : length ? 0 : first_key;
  double last_frame = last_key.value_or(first_frame);
  if (length) {
    last_frame = first_frame + read_number(*length, 0, static_cast<double>(capacity::clip_frames.most));
  } else if (start && last_frame < first_frame) {
    start->fail(fmt::format(
        "the clip starts after its last key, on frame {}; to hold that pose, give a \"length\"", last_frame));
  }
  clip.start_s = first_frame / clip.fps;
  clip.end_s = last_frame / clip.fps;
}

class ClipReader {
 public:
  /// With `unmatched`, the targets that the rig lacks are noted there, and are no error.
  ClipReader(JsonValue file, const Rig& rig, std::set<std::string>* unmatched)
      : rig_(rig),
        file_fps_(read_fps(file, default_fps)),
        channels_(rig.dimensions),
        targets_(rig, unmatched != nullptr ? NodeNames::Namespaces::ignored : NodeNames::Namespaces::exact),
        unmatched_(unmatched) {
    for (const Clip& clip : rig.clips) {
      if (unmatched == nullptr) clip_names_.insert(clip.name);
    }
  }

  Clip read(JsonValue json) {
    expect_keys(json, {"name", "loop", "fps", "start", "length", "step", "tracks"});
    Clip clip{{.name = read_name(json.at("name")),
               .place = {.line = json.line()},
               .fps = read_fps(json, file_fps_)}};
    if (!clip_names_.insert(clip.name).second) {
      json.at("name").fail(fmt::format("the name \"{}\" is taken by another clip", clip.name));
    }
    if (const auto loop = json.find("loop")) clip.loops = loop->boolean();
    if (const auto step = json.find("step")) {
      read_number(*step, 1, 1000);
      clip.step = read_whole_frame(*step);
    }
    keyed_.clear();
    for (const JsonValue track : json.array_or_empty("tracks")) add_track(track, clip);
    read_span(json, clip);
    convert_to_quaternions(rig_, clip, converted_values_);
    return clip;
  }

 private:
  void add_track(JsonValue json, Clip& clip) {
    expect_keys(json, {"target", "property", "interpolation", "keys"});
    const std::string name = read_name(json.at("target"));
    const Channel channel = channels_.at(json.at("property"));
    Curve curve = read_curve(json, channel.form, clip.fps);
    const std::optional<std::uint32_t> target = targets_.find(json, channel.owner);
    if (!target) {
      if (unmatched_ == nullptr) targets_.fail_unmatched(json, channel.owner);
      unmatched_->insert(channel.owner == Channel::Owner::morph
                             ? fmt::format("\"{}\" ({})", name, json.at("property").string())
                             : fmt::format("\"{}\"", name));
      return;
    }
    for (std::size_t i = 0; i < curve.width; ++i) {
      if (keyed_.emplace(channel.property, *target, channel.first_component + i).second) continue;
      json.fail(
          fmt::format("an earlier track already keys the {} of \"{}\"", json.at("property").string(), name));
    }
    clip.tracks.push_back(
        {channel.property, *target, channel.first_component, std::move(curve), json.line()});
  }

  const Rig& rig_;
  double file_fps_;
  ChannelNames channels_;
  Targets targets_;
  std::set<std::string>* unmatched_;
  std::set<std::string> clip_names_;
  std::set<std::tuple<Property, std::uint32_t, std::size_t>> keyed_;  // in the clip being read
  double converted_values_ = 0;
};

}  // namespace

void read_own_clips(JsonValue file, Rig& rig) {
  ClipReader reader(file, rig, nullptr);
  for (const JsonValue json : file.array_or_empty("clips")) rig.clips.push_back(reader.read(json));
}

BorrowedClips read_borrowed_clips(JsonValue file, const Rig& rig) {
  std::set<std::string> unmatched;
  ClipReader reader(file, rig, &unmatched);
  BorrowedClips borrowed;
  for (const JsonValue json : file.array_or_empty("clips")) {
    Clip clip = reader.read(json);
    if (clip.tracks.empty() && json.array_or_empty("tracks").size() > 0) {
      borrowed.unmatched_clips.push_back(fmt::format("\"{}\"", clip.name));
    } else {
      borrowed.clips.push_back(std::move(clip));
    }
  }
  borrowed.unmatched_targets.assign(unmatched.begin(), unmatched.end());
  return borrowed;
}

}  // namespace riglint::native
