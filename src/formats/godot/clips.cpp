// Every AnimationPlayer's clips are the rig's, each bound to the nodes that its own player finds. RESET is no
// clip: it gives the rest scale, and what a blend falls back on.
#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "formats/godot/model.hpp"
#include "formats/godot/scene.hpp"
#include "formats/godot/values.hpp"
#include "support/capacity.hpp"

namespace riglint::godot {
namespace {

struct Listed {
  FileValue animation;
  FileValue library_map;
};

/// By name, with an outer scene's in place of an inner one's.
std::map<std::string, Listed> animations_of(Loader& loader, const TreeNode& player) {
  std::map<std::string, Listed> animations;
  std::map<std::string, FileValue> libraries;
  for (const FileSection& written : player.sections) {
    for (const Entry& entry : written.section->properties) {
      const FileValue value{entry.value, written.file};
      if (entry.key.starts_with("anims/")) animations[entry.key.substr(6)] = {value};
      if (entry.key.starts_with("libraries/")) libraries[entry.key.substr(10)] = value;
      if (entry.key != "libraries") continue;
      libraries.clear();
      for (const Entry& library : value.entries()) libraries[library.key] = value.with(library.value);
    }
  }
  for (const auto& [prefix, library] : libraries) {
    const FileValue data = loader.resource(library).find("_data");
    for (const Entry& entry : data.entries()) {
      animations[prefix.empty() ? entry.key : prefix + "/" + entry.key] = {data.with(entry.value), data};
    }
  }
  return animations;
}

void find_clips_of(LoadedScene& scene, TreeId player, bool may_miss_bones, double& key_values) {
  const Tree& tree = scene.tree;
  const TreeId root = tree.find(player, tree.nodes[player].find("root_node").string(".."));
  for (const auto& [name, listed] : animations_of(scene.loader, tree.nodes[player])) {
    const FileSection written = scene.loader.resource(listed.animation);
    if (written.type() != "Animation" || name.ends_with("/RESET")) continue;
    const auto [known, is_new] = scene.animations.try_emplace(written.section);
    if (is_new) known->second = read_animation(scene.loader, written);
    PlayedClip clip{name, player, root, &known->second, listed.library_map};
    // What a clip or a track takes in memory, beside its keys.
    constexpr double overhead_values = 40;
    key_values += overhead_values;
    for (const WrittenTrack& track : known->second.tracks) {
      TreeId node = tree.find(root, track.node_path);
      if (!track.bone.empty()) node = tree.bone(node, track.bone);
      if (node == no_id && !track.bone.empty() && may_miss_bones) {
        scene.loader.leave_out("keys of bones that were not found", track.bone);
      }
      if (node == no_id || tree.nodes[node].space == Space::ui) continue;
      clip.tracks.push_back({&track, node});
      key_values += overhead_values + static_cast<double>(track.numbers.size());
      if (name != "RESET") scene.tracks_on[node].push_back({scene.clips.size(), &track});
    }
    capacity::require(key_values, capacity::key_values, "the scene, with its instances");
    (name == "RESET" ? scene.resets : scene.clips).push_back(std::move(clip));
  }
}

/// Whether a blend lays its other inputs over its base.
bool lays_over(const FileSection& blend) {
  const std::string type = blend.type();
  return blend.find("filter_enabled").flag() || blend.find("mix_mode").number() == 1 ||
         type.starts_with("AnimationNodeAdd") || type.starts_with("AnimationNodeSub");
}

/// The nodes that feed a BlendTree's output in full. An input that is filtered or added gives only a part.
std::vector<FileValue> whole_inputs(Loader& loader, const FileSection& blend_tree) {
  const std::vector<Value> links = blend_tree.find("node_connections").items();
  std::multimap<std::string, std::pair<double, std::string>> inputs;
  for (std::size_t i = 0; i + 2 < links.size(); i += 3) {
    inputs.emplace(links[i].string(), std::pair(links[i + 1].number(), links[i + 2].string()));
  }
  std::vector<FileValue> found;
  std::set<std::string> seen;
  for (std::vector<std::string> open{"output"}; !open.empty();) {
    const std::string name = std::move(open.back());
    open.pop_back();
    if (!seen.insert(name).second) continue;
    const FileSection node = loader.resource(found.emplace_back(blend_tree.find("nodes/" + name + "/node")));
    const double base_port = node.type().ends_with("3") ? 1 : 0;
    for (auto [input, end] = inputs.equal_range(name); input != end; ++input) {
      if (!lays_over(node) || input->second.first == base_port) open.push_back(input->second.second);
    }
  }
  return found;
}

/// The animations that a tree may play with nothing under them.
std::set<std::string> played_whole(Loader& loader, const FileValue& tree_root) {
  std::set<std::string> names;
  std::set<const Section*> seen;
  for (std::vector<FileValue> open{tree_root}; !open.empty();) {
    const FileSection node = loader.resource(open.back());
    open.pop_back();
    if (!node || !seen.insert(node.section).second) continue;
    if (node.type() == "AnimationNodeAnimation") names.insert(node.find("animation").string());
    if (node.type() == "AnimationNodeBlendTree") {
      std::ranges::copy(whole_inputs(loader, node), std::back_inserter(open));
    }
    for (const Entry& entry : node.section->properties) {
      const bool is_state_or_point = entry.key.ends_with("/node") && !entry.key.starts_with("nodes/");
      if (is_state_or_point) open.push_back({entry.value, node.file});
    }
  }
  return names;
}

/// Those that return what a clip does not key to its value in RESET, each with the only animations for which
/// that matters, if they are known.
std::map<TreeId, std::set<std::string>> resetting_players(Loader& loader, const Tree& tree) {
  std::map<TreeId, std::set<std::string>> players;
  for (TreeId id = 0; id < tree.nodes.size(); ++id) {
    const TreeNode& node = tree.nodes[id];
    const bool is_tree = node.type == "AnimationTree" && !node.sections.front().file->is_godot3;
    if ((!is_tree && node.type != "AnimationPlayer") || !node.find("deterministic").flag(is_tree)) continue;
    const std::set<std::string> names = played_whole(loader, node.find("tree_root"));
    for (const TreeId player : {id, tree.find(id, node.find("anim_player").string())}) {
      players[player].insert(names.begin(), names.end());
    }
  }
  return players;
}

Vec3 rest_of(const Transform& rest, Property property) {
  if (property == Property::skew_deg) return {rest.skew_deg, 0};
  return property == Property::translation ? rest.translation
         : property == Property::scale     ? rest.scale
                                           : rest.euler_deg;
}

class TrackMaker {
 public:
  TrackMaker(LoadedScene& scene, const Animation& animation, const BoundTrack& bound, Clip& clip)
      : scene_(scene), animation_(animation), track_(*bound.track), id_(bound.node), clip_(clip) {}

  void add() {
    const TreeNode& written = scene_.tree.nodes[id_];
    const std::string& property = track_.property;
    if (written.space == Space::none) return;
    if (const std::optional<Channel> channel = channel_of(track_, written.space)) {
      if (property == "offset") {
        if (scene_.offset_nodes[id_] != no_id) {
          add_numbers(scene_.offset_nodes[id_], *channel, track_.numbers);
        }
      } else if (!is_overridden(channel->property)) {
        add_numbers(scene_.rig_nodes[id_], *channel, track_.numbers);
      }
    } else if (property == "transform" && track_.width == 12 && written.space == Space::solid) {
      add_matrices();
    } else if (property.starts_with("global_") || property == "transform" || property == "basis" ||
               property == "polygon" || property == "top_level" || written.type.starts_with("PathFollow")) {
      scene_.loader.leave_out("keys of " + property, written.name);
    }
  }

 private:
  /// By the RemoteTransform that drives the node.
  [[nodiscard]] bool is_overridden(Property property) const {
    const Inherit inherit = scene_.rig.nodes[scene_.rig_nodes[id_]].rest.inherit;
    return scene_.is_driven[id_] && (property == Property::translation || inherit == Inherit::full ||
                                     (inherit == Inherit::no_scale && property != Property::scale));
  }

  void add_numbers(NodeId target, const Channel& channel, std::vector<double> numbers) {
    const Node& node = scene_.rig.nodes[target];
    if (channel.property == Property::rotation) return add_quaternions(target, std::move(numbers));
    const Vec3 saved = rest_of(node.rest, channel.property) / channel.per_written;
    Curve curve =
        curve_of(animation_, track_, numbers, channel.width, {&saved.x + channel.first, channel.width});
    for (double& value : curve.values) value *= channel.per_written;
    for (Handles& handles : curve.handles) {
      handles.out_value *= channel.per_written;
      handles.in_value *= channel.per_written;
    }
    clip_.tracks.push_back({channel.property, target, channel.first, std::move(curve), track_.line()});
  }

  void add_quaternions(NodeId target, std::vector<double> numbers) {
    Quat last{1, 0, 0, 0};
    for (std::size_t i = 0; i < numbers.size(); i += 4) {
      Quat q = glm::normalize(Quat{numbers[i + 3], numbers[i], numbers[i + 1], numbers[i + 2]});
      last = q = glm::dot(q, last) < 0 ? -q : q;
      std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, &numbers[i]);
    }
    Curve curve = curve_of(animation_, track_, numbers, 4);
    curve.is_quaternion = true;
    const Node& node = scene_.rig.nodes[target];
    if (!node.euler_order) {
      return clip_.tracks.push_back({Property::rotation, target, 0, curve, track_.line()});
    }
    // Another track keys this node's angles, and a node has only one kind of rotation.
    Curve angles{.width = 3, .times_s = scene_.frames_to_sample_s(animation_)};
    Vec3 angles_deg = node.rest.euler_deg;
    for (const double time_s : angles.times_s) {
      Quat q = node.rest.rotation;
      evaluate(curve, time_s, {&q.x, 4});
      angles_deg = nearest_euler_deg(rotation_from_quat(q), *node.euler_order, angles_deg);
      angles.values.insert(angles.values.end(), {angles_deg.x, angles_deg.y, angles_deg.z});
    }
    clip_.tracks.push_back({Property::euler_deg, target, 0, std::move(angles), track_.line()});
  }

  /// Godot blends the three parts of a matrix apart.
  void add_matrices() {
    std::vector<double> positions;
    std::vector<double> rotations;
    std::vector<double> scales;
    for (std::size_t i = 0; i < track_.numbers.size(); i += 12) {
      const Transform key = split_transform(affine_of(std::span(track_.numbers).subspan(i, 12)));
      positions.insert(positions.end(), {key.translation.x, key.translation.y, key.translation.z});
      rotations.insert(rotations.end(), {key.rotation.x, key.rotation.y, key.rotation.z, key.rotation.w});
      scales.insert(scales.end(), {key.scale.x, key.scale.y, key.scale.z});
    }
    add_numbers(scene_.rig_nodes[id_], {Property::translation, 0, 3}, std::move(positions));
    add_quaternions(scene_.rig_nodes[id_], std::move(rotations));
    add_numbers(scene_.rig_nodes[id_], {Property::scale, 0, 3}, std::move(scales));
  }

  LoadedScene& scene_;
  const Animation& animation_;
  const WrittenTrack& track_;
  TreeId id_;
  Clip& clip_;
};

/// Notes that a node's scale or position has something to fall back on, if the track keys either.
void mark_as_given(LoadedScene& scene, const BoundTrack& bound) {
  if (scene.rig_nodes[bound.node] == no_id) return;
  Node& node = scene.rig.nodes[scene.rig_nodes[bound.node]];
  if (bound.track->property == "scale") node.has_reset_scale = true;
  if (bound.track->property == "position") node.has_reset_position = true;
}

void take_layer_values(LoadedScene& scene, TreeId player, const FileSection& blend, const FileValue& layer) {
  const std::set<std::string> names = played_whole(scene.loader, layer);
  std::set<std::string> let_through;
  for (const Value& path : blend.find("filters").items()) let_through.insert(path.string());
  const bool is_filtered = blend.find("filter_enabled").flag();
  for (const PlayedClip& clip : scene.clips) {
    if (clip.player != player || !names.contains(clip.name)) continue;
    for (const BoundTrack& bound : clip.tracks) {
      if (!is_filtered || let_through.contains(bound.track->written.find("path").string())) {
        mark_as_given(scene, bound);
      }
    }
  }
}

/// A layer that is saved at full strength gives its values to every clip under it, as RESET would.
void take_standing_layers(LoadedScene& scene, TreeId id) {
  const TreeNode& tree = scene.tree.nodes[id];
  const std::string player_path = tree.find("anim_player").string();
  const TreeId player = player_path.empty() ? id : scene.tree.find(id, player_path);
  const FileSection root = scene.loader.resource(tree.find("tree_root"));
  const std::vector<Value> links = root.find("node_connections").items();
  for (std::size_t i = 0; i + 2 < links.size(); i += 3) {
    const std::string name = links[i].string();
    const double amount = tree.find("parameters/" + name + "/add_amount")
                              .number(tree.find("parameters/" + name + "/blend_amount").number());
    if (amount != 1) continue;
    const FileSection blend = scene.loader.resource(root.find("nodes/" + name + "/node"));
    if (lays_over(blend) && links[i + 1].number() == (blend.type().ends_with("3") ? 2 : 1)) {
      take_layer_values(scene, player, blend, root.find("nodes/" + links[i + 2].string() + "/node"));
    }
  }
}

/// Without RESET, a 3D track falls back on a bone's rest, and on any other node's scale of 1.
void take_3d_defaults(LoadedScene& scene, const PlayedClip& played) {
  for (const BoundTrack& bound : played.tracks) {
    if (bound.track->type != WrittenTrack::Type::packed || scene.rig_nodes[bound.node] == no_id) continue;
    if (scene.tree.nodes[bound.node].is_bone) mark_as_given(scene, bound);
    Node& node = scene.rig.nodes[scene.rig_nodes[bound.node]];
    if (bound.track->property != "scale" || std::exchange(node.has_reset_scale, true)) continue;
    constexpr double same_scale = 0.01;
    if (glm::distance(node.rest.scale, Vec3{1.0}) < same_scale) continue;
    std::set<std::size_t> keyed_in;
    for (const NodeTrack& each : scene.tracks_on[bound.node]) {
      if (each.track->property == "scale") keyed_in.insert(each.clip);
    }
    for (std::size_t i = 0; i < scene.clips.size(); ++i) {
      const Clip& other = scene.rig.clips[i];
      if (scene.clips[i].player != played.player || other.unkeyed != Unkeyed::reset || keyed_in.contains(i)) {
        continue;
      }
      scene.loader.report(
          *played.animation->written.file, bound.track->line(),
          fmt::format("Godot gives {} a scale of 1 through {}, and not its saved one, since this "
                      "track is neither there nor in RESET; key it in RESET",
                      node.name, other.name));
      break;
    }
  }
}

void take_reset_values(LoadedScene& scene, const PlayedClip& reset) {
  for (const BoundTrack& bound : reset.tracks) {
    const std::optional<Channel> channel = channel_of(*bound.track, scene.tree.nodes[bound.node].space);
    if (!channel || bound.track->property == "offset" || scene.is_driven[bound.node]) continue;
    Node& node = scene.rig.nodes[scene.rig_nodes[bound.node]];
    node.has_reset_position = node.has_reset_position || channel->property == Property::translation;
    if (channel->property != Property::scale) continue;
    node.has_reset_scale = true;
    Vec3 scale = node.rest_scale();
    std::copy_n(bound.track->numbers.begin(), channel->width, &scale.x + channel->first);
    node.bind_scale = scale == node.rest.scale ? std::nullopt : std::optional(scale);
  }
}

}  // namespace

std::optional<Channel> channel_of(const WrittenTrack& track, Space space) {
  if (space != Space::flat && space != Space::solid) return std::nullopt;
  const bool is_flat = space == Space::flat;
  if (is_flat && track.type == WrittenTrack::Type::packed) return std::nullopt;
  const std::string& name = track.property;
  Channel channel{.width = is_flat ? 2U : 3U};
  if (name == "scale") {
    channel.property = Property::scale;
  } else if (name == "rotation" || name == "rotation_degrees") {
    channel = {Property::euler_deg, is_flat ? 2U : 0U, is_flat ? 1U : 3U,
               name == "rotation" ? to_degrees(1) : 1};
  } else if (name == "skew" && is_flat) {
    channel = {Property::skew_deg, 1, 1, to_degrees(1)};
  } else if (name == "quaternion" && !is_flat && track.component.empty()) {
    channel = {Property::rotation, 0, 4};
  } else if (name != "position" && name != (is_flat ? "offset" : "translation")) {
    return std::nullopt;
  }
  if (!track.component.empty()) {
    const std::size_t axis = std::string_view("xyz").find(track.component);
    if (track.component.size() > 1 || channel.width == 1 || axis >= channel.width) return std::nullopt;
    channel.first = static_cast<std::uint32_t>(axis);
    channel.width = 1;
  }
  return track.width == channel.width ? std::optional(channel) : std::nullopt;
}

void find_clips(LoadedScene& scene) {
  scene.tracks_on.resize(scene.tree.nodes.size());
  double key_values = 0;
  const bool may_miss_bones = std::ranges::any_of(
      scene.tree.models, [](const ModelInstance& each) { return may_have_more_bones(*each.model); });
  for (TreeId id = 0; id < scene.tree.nodes.size(); ++id) {
    const TreeNode& node = scene.tree.nodes[id];
    if (node.type == "AnimationPlayer" ||
        (node.type == "AnimationTree" && node.find("anim_player").string().empty())) {
      find_clips_of(scene, id, may_miss_bones, key_values);
    }
  }
}

void add_clips(LoadedScene& scene) {
  for (const PlayedClip& reset : scene.resets) take_reset_values(scene, reset);
  const std::map<TreeId, std::set<std::string>> resetting = resetting_players(scene.loader, scene.tree);
  std::map<std::string_view, int> uses;
  for (const PlayedClip& played : scene.clips) ++uses[played.name];
  for (const PlayedClip& played : scene.clips) {
    const Animation& animation = *played.animation;
    Clip& clip = scene.rig.clips.emplace_back();
    clip.name = played.name;
    if (uses[played.name] > 1) {
      clip.name = scene.tree.path(played.player) + ":" + played.name;
      clip.written_name = played.name;
    }
    clip.place = scene.place_of(animation.written);
    clip.end_s = animation.played_s();
    clip.fps = frames_per_second;
    clip.loops = animation.loop != Animation::Loop::none;
    clip.owner = scene.rig_nodes[played.player];
    clip.unkeyed = Unkeyed::left_over;
    if (const auto found = resetting.find(played.player); found != resetting.end()) {
      clip.unkeyed =
          found->second.empty() || found->second.contains(played.name) ? Unkeyed::reset : Unkeyed::rest;
    }
    for (const BoundTrack& bound : played.tracks) TrackMaker(scene, animation, bound, clip).add();
  }
  for (TreeId id = 0; id < scene.tree.nodes.size(); ++id) {
    if (scene.tree.nodes[id].type == "AnimationTree" && resetting.contains(id)) {
      take_standing_layers(scene, id);
    }
  }
  for (const PlayedClip& played : scene.clips) take_3d_defaults(scene, played);
}

}  // namespace riglint::godot
