// Turns a repair's edits into changes to a scene's text. Keys that someone placed keep their times and their
// easing wherever that can give the wanted values. No node is added, moved or renamed, since scripts find
// nodes by their paths.
#include <algorithm>
#include <array>
#include <set>

#include "formats/godot/fit_track.hpp"
#include "formats/godot/scene.hpp"
#include "formats/godot/scene_patch.hpp"
#include "formats/godot/values.hpp"
#include "formats/wanted_keys.hpp"
#include "support/error.hpp"

namespace riglint {
namespace godot {
namespace {

/// Ends an edit that a sound scene cannot take.
template <typename... Args>
[[noreturn]] void decline(fmt::format_string<Args...> reason, Args&&... args) {
  fail(ErrorCode::unsupported, reason, std::forward<Args>(args)...);
}

class SceneEditor {
 public:
  SceneEditor(const Source& source, const Rig& rig) : scene_(source), rig_(rig), patch_(source.files) {
    read_scene(scene_);
    if (scene_.rig.dimensions == 3 && scene_.loader.own().is_godot3) {
      decline("the 3D of Godot 3 is not rewritten");
    }
  }

  std::vector<EditedFile> apply(std::span<const Edit> edits) {
    std::vector<Edit> vector_keys;
    for (const Edit& edit : edits) {
      const auto* set = std::get_if<SetTrack>(&edit.change);
      if (set != nullptr && set->track.property == Property::rotation) {
        set_quaternions(*set);
      } else if (set != nullptr) {
        vector_keys.push_back(edit);
      }
    }
    for (const auto& [keyed, wanted] : wanted_keys(rig_, vector_keys)) set_keys(keyed, wanted, vector_keys);
    for (const Edit& edit : edits) {
      if (const auto* remove = std::get_if<RemoveTrack>(&edit.change)) remove_keys(*remove);
      if (const auto* rest = std::get_if<SetRest>(&edit.change)) set_rest(*rest);
      if (const auto* move = std::get_if<MoveOrigin>(&edit.change)) move_origin(*move);
      if (const auto* key = std::get_if<SetResetKey>(&edit.change)) set_reset_key(*key);
    }
    return patch_.finish();
  }

 private:
  struct Keyed {
    const PlayedClip* clip;
    const WrittenTrack* track;
    Channel channel;
  };

  [[nodiscard]] const TreeNode& node(TreeId id) const { return scene_.tree.nodes[id]; }

  [[nodiscard]] TreeId tree_id(NodeId target) const {
    const auto id =
        static_cast<TreeId>(std::ranges::find(scene_.rig_nodes, target) - scene_.rig_nodes.begin());
    if (id == scene_.rig_nodes.size() || (node(id).space != Space::flat && node(id).space != Space::solid)) {
      decline("{} has no transform of its own", rig_.nodes[target].name);
    }
    if (scene_.is_driven[id]) decline("another node sets the transform of {}", node(id).name);
    return id;
  }

  [[nodiscard]] const PlayedClip& played(std::size_t clip) const {
    const std::vector<Clip>& own = scene_.rig.clips;
    const auto found = std::ranges::find(own, rig_.clips[clip].name, &Clip::name);
    if (found == own.end()) decline("{} is not one of the scene's own clips", rig_.clips[clip].name);
    return scene_.clips[found - own.begin()];
  }

  /// `offset` has the channel of a position, so it goes by its name.
  [[nodiscard]] std::vector<Keyed> tracks_in(std::span<const PlayedClip> clips, TreeId id, Property property,
                                             bool of_offset = false) const {
    std::vector<Keyed> found;
    for (const PlayedClip& clip : clips) {
      for (const BoundTrack& bound : clip.tracks) {
        if (bound.node != id) continue;
        if (bound.track->property == "transform") decline("{} is keyed by whole matrices", node(id).name);
        const std::optional<Channel> channel = channel_of(*bound.track, node(id).space);
        if (channel && channel->property == property && (bound.track->property == "offset") == of_offset) {
          found.push_back({&clip, bound.track, *channel});
        }
      }
    }
    return found;
  }

  /// Whether a track is edited for the first time. Instances and players may share it.
  bool is_first_edit(const WrittenTrack& track) { return edited_tracks_.insert(&track).second; }

  [[nodiscard]] std::string path_from(TreeId root, TreeId id) const {
    if (root == no_id) decline("the root_node of its player is not there");
    std::vector<TreeId> above;
    for (TreeId each = id; each != no_id; each = node(each).parent) above.push_back(each);
    std::string path;
    for (; std::ranges::count(above, root) == 0; root = node(root).parent) path += "/..";
    for (auto step = std::ranges::find(above, root); step != above.begin();) {
      // Godot lists only the last of a chain of bones, as the attachment for what hangs from it.
      if (!node(*--step).is_bone || step == above.begin() || !node(step[-1]).is_bone) {
        path += "/" + node(*step).name;
      }
    }
    return path.empty() ? "." : path.substr(1);
  }

  /// With no keys. Godot blends only tracks of one kind, so it takes the kind that other clips use.
  [[nodiscard]] WrittenTrack new_track(const PlayedClip& clip, TreeId id, Property property) const {
    const bool is_flat = node(id).space == Space::flat;
    WrittenTrack track{.property = property == Property::scale               ? "scale"
                                   : property == Property::translation       ? "position"
                                   : property == Property::rotation          ? "quaternion"
                                   : clip.animation->written.file->is_godot3 ? "rotation_degrees"
                                                                             : "rotation"};
    track.width = property == Property::rotation ? 4 : !is_flat ? 3 : property == Property::euler_deg ? 1 : 2;
    const std::vector<Keyed> others = tracks_in(scene_.clips, id, property);
    if (!others.empty()) track.property = others[0].track->property;
    const bool is_packed = others.empty() ? node(id).is_bone || property == Property::rotation
                                          : others[0].track->type == WrittenTrack::Type::packed;
    if (is_packed) track.type = WrittenTrack::Type::packed;
    if (node(id).is_bone) track.bone = node(id).name;
    TreeId named = id;
    while (node(named).is_bone && node(id).is_bone) named = node(named).parent;
    const auto same_node = std::ranges::find(clip.tracks, id, &BoundTrack::node);
    track.node_path =
        same_node != clip.tracks.end() ? same_node->track->node_path : path_from(clip.root, named);
    return track;
  }

  [[nodiscard]] Channel channel(const WrittenTrack& track, TreeId id) const {
    const std::optional<Channel> found = channel_of(track, node(id).space);
    if (!found) decline("the {} of {} cannot be keyed", track.property, node(id).name);
    return *found;
  }

  /// On the keys of the node's scale if those will do, and else on as few as straight lines need.
  [[nodiscard]] WrittenTrack keyed_anew(const WrittenTrack& target, const PlayedClip& clip, TreeId id,
                                        const WantedKeys& wanted) const {
    const Channel keyed = channel(target, id);
    WrittenTrack straight = straight_track(target);
    const std::vector<StraightKey> keys =
        wanted.straight_keys(0, clip.animation->length_s, components_of(keyed));
    if (keys.size() == 2 && keys[0].value == keys[1].value) {
      return one_key_track(straight, keyed, keys[0].value);
    }
    for (const Keyed& scale : tracks_in({&clip, 1}, id, Property::scale)) {
      const bool is_bezier = scale.track->type == WrittenTrack::Type::bezier;
      if (is_bezier && keyed.width > 1) continue;
      WrittenTrack track = *scale.track;
      track.type = is_bezier ? track.type : straight.type;
      track.node_path = target.node_path;
      track.property = target.property;
      track.component = target.component;
      if (fit(track, keyed, *clip.animation, wanted)) return track;
    }
    for (const StraightKey& key : keys) add_key(straight, key.time_s, keyed, key.value, key.is_held);
    return straight;
  }

  void add_track(const PlayedClip& clip, const WrittenTrack& track, TreeId id) {
    const std::string target =
        fmt::format("{}:{}:{}:{}", track.node_path, track.bone, track.property, track.component);
    if (!added_targets_.emplace(clip.animation, target).second) return;
    patch_.add_track(*clip.animation, track);
    added_.push_back({id, track});
  }

  void set_keys(const KeyedProperty& keyed, const WantedKeys& wanted, std::span<const Edit> edits) {
    const PlayedClip& clip = played(std::get<0>(keyed));
    const TreeId id = tree_id(std::get<1>(keyed));
    const Property property = std::get<2>(keyed);
    std::set<std::size_t> unkeyed;
    std::vector<const Curve*> curves;
    for (const Edit& edit : edits) {
      const auto& set = std::get<SetTrack>(edit.change);
      if (KeyedProperty{set.clip, set.track.target, set.track.property} != keyed) continue;
      curves.push_back(&set.track.curve);
      for (std::size_t c = 0; c < set.track.curve.width; ++c) unkeyed.insert(set.track.first_component + c);
    }
    if (node(id).space == Space::flat) {
      std::erase_if(unkeyed, [&](std::size_t c) { return (c == 2) != (property == Property::euler_deg); });
    }
    for (const Keyed& old : tracks_in({&clip, 1}, id, property)) {
      for (std::size_t c = 0; c < old.channel.width; ++c) unkeyed.erase(old.channel.first + c);
      if (!wanted.changes(components_of(old.channel)) || !is_first_edit(*old.track)) continue;
      // A spline's shape between its keys follows from their values, so new values are all that it needs.
      const Curve was = curve_of(*clip.animation, *old.track, old.track->numbers, old.track->width);
      const bool keeps_keys =
          property == Property::scale &&
          std::ranges::any_of(curves, [&](const Curve* each) { return each->times_s == was.times_s; });
      WrittenTrack changed = *old.track;
      if (fit(changed, old.channel, *clip.animation, wanted) || keeps_keys) {
        patch_.set_keys(*clip.animation, *old.track, changed);
      } else {
        patch_.replace_track(*clip.animation, *old.track, keyed_anew(*old.track, clip, id, wanted));
      }
    }
    if (unkeyed.empty()) return;
    WrittenTrack target = new_track(clip, id, property);
    if (unkeyed.size() == target.width || target.type == WrittenTrack::Type::packed) {
      return add_track(clip, keyed_anew(target, clip, id, wanted), id);
    }
    target.width = 1;
    for (const std::size_t c : unkeyed) {
      target.component = std::string(1, "xyz"[c]);
      add_track(clip, keyed_anew(target, clip, id, wanted), id);
    }
  }

  void set_quaternions(const SetTrack& set) {
    const PlayedClip& clip = played(set.clip);
    const TreeId id = tree_id(set.track.target);
    const Curve& curve = set.track.curve;
    WrittenTrack track = new_track(clip, id, Property::rotation);
    track.times_s = curve.times_s;
    track.numbers = curve.values;
    for (std::size_t key = 0; key < curve.times_s.size(); ++key) {
      track.eases.push_back(interpolation_after(curve, key) == Interpolation::step ? 0 : 1);
    }
    const std::vector<Keyed> old = tracks_in({&clip, 1}, id, Property::rotation);
    if (old.empty()) return add_track(clip, track, id);
    if (is_first_edit(*old.back().track)) patch_.replace_track(*clip.animation, *old.back().track, track);
  }

  /// One key at rest stays where another clip's keys would otherwise be left over, or later tracks
  /// renumbered.
  void remove_keys(const RemoveTrack& remove) {
    if (remove.property != Property::scale) decline("only keys of scale are taken out of a scene");
    const PlayedClip& clip = played(remove.clip);
    const TreeId id = tree_id(remove.target);
    const std::vector<Keyed> own = tracks_in({&clip, 1}, id, Property::scale);
    const bool is_alone = own.size() == 1 && tracks_in(scene_.clips, id, Property::scale).size() == 1;
    for (const Keyed& old : own) {
      if (!is_first_edit(*old.track)) continue;
      if (is_alone && old.track->written.end == clip.animation->written.section->end) {
        patch_.remove_track(*clip.animation, *old.track);
      } else {
        patch_.replace_track(*clip.animation, *old.track,
                             one_key_track(*old.track, old.channel, rig_.nodes[remove.target].rest_scale()));
      }
    }
  }

  /// The outermost that sets any of its transform, since that hides the ones within.
  [[nodiscard]] FileSection section_of(TreeId id) const {
    const std::vector<FileSection>& sections = node(id).sections;
    if (sections.empty()) {
      decline("{} is a node of a model or a skeleton, which the scene does not set", node(id).name);
    }
    for (std::size_t i = sections.size(); i-- > 1;) {
      for (const std::string_view key :
           {"position", "rotation", "rotation_degrees", "scale", "transform", "offset"}) {
        if (sections[i].find(key)) return sections[i];
      }
    }
    return sections.front();
  }

  /// RESET would otherwise put the old value back.
  void set_in_resets(TreeId id, Property property, const Vec3& value) {
    for (const Keyed& old : tracks_in(scene_.resets, id, property)) {
      if (!is_first_edit(*old.track)) continue;
      patch_.set_keys(*old.clip->animation, *old.track, one_key_track(*old.track, old.channel, value));
    }
  }

  void set_rest(const SetRest& set) {
    const TreeId id = tree_id(set.node);
    const FileSection section = section_of(id);
    const Node& old = rig_.nodes[set.node];
    const Vec3 position = set.translation.value_or(old.rest.translation);
    const Vec3 scale = set.scale.value_or(old.rest.scale);
    const EulerOrder order = old.euler_order.value_or(EulerOrder::xyz);
    Mat3 turn = old.euler_order ? rotation_from_euler(old.rest.euler_deg, order)
                                : rotation_from_quat(old.rest.rotation);
    if (set.rotation) turn = rotation_from_quat(*set.rotation);
    if (set.euler_deg) turn = rotation_from_euler(*set.euler_deg, order);
    const Vec3 angles_deg = nearest_euler_deg(turn, order, set.euler_deg.value_or(old.rest.euler_deg));
    const bool turns = glm::distance(angles_deg, old.rest.euler_deg) > 1e-6;
    if (position != old.rest.translation) set_in_resets(id, Property::translation, position);
    if (scale != old.rest.scale) set_in_resets(id, Property::scale, scale);
    if (turns) set_in_resets(id, Property::euler_deg, angles_deg);
    if (node(id).space == Space::solid) {
      const Mat3 m = glm::transpose(scale_columns(turn, scale));
      return patch_.set_property(section, "transform",
                                 std::array{m[0].x, m[0].y, m[0].z, m[1].x, m[1].y, m[1].z, m[2].x, m[2].y,
                                            m[2].z, position.x, position.y, position.z});
    }
    if (position != old.rest.translation) patch_.set_property(section, "position", {&position.x, 2});
    if (turns) patch_.set_property(section, "rotation", std::array{to_radians(angles_deg.z)});
    if (scale != old.rest.scale) patch_.set_property(section, "scale", {&scale.x, 2});
  }

  /// Adds to a position or an offset, as saved and in every key.
  void shift(TreeId id, std::string_view property, const Vec3& by) {
    const FileSection section = section_of(id);
    const Vec3 value = vec3_of(node(id).find(property), Vec3{0.0}) + by;
    patch_.set_property(section, property, {&value.x, 2});
    for (const std::vector<PlayedClip>* clips : {&scene_.clips, &scene_.resets}) {
      for (const Keyed& old : tracks_in(*clips, id, Property::translation, property == "offset")) {
        if (!is_first_edit(*old.track)) continue;
        WrittenTrack changed = *old.track;
        for (std::size_t i = 0; i < changed.numbers.size(); ++i) {
          changed.numbers[i] += by[static_cast<int>(old.channel.first + i % changed.width)];
        }
        patch_.set_keys(*old.clip->animation, *old.track, changed);
      }
    }
  }

  void move_origin(const MoveOrigin& move) {
    const TreeId id = tree_id(move.node);
    const TreeNode& moved = node(id);
    const bool has_offset = moved.type.find("Sprite") != std::string::npos ||
                            (moved.type == "Polygon2D" && (!moved.find("texture") || moved.find("uv")));
    const std::set<std::string_view> draws_nothing{"CanvasGroup", "Marker2D", "Node2D", "Position2D",
                                                   "YSort"};
    if (moved.space != Space::flat || (!has_offset && !draws_nothing.contains(moved.type))) {
      decline("{} has no offset that would keep it in place", moved.name);
    }
    if (id == 0) decline("the game places {}, so its origin must stay", moved.name);
    shift(id, "position", move.shift);
    if (has_offset) shift(id, "offset", -move.to);
    for (TreeId child = id; child < scene_.tree.nodes.size(); ++child) {
      if (node(child).parent != id || node(child).space == Space::none) continue;
      if (node(child).space != Space::flat) {
        decline("{} would move with the origin of {}", node(child).name, moved.name);
      }
      if (scene_.rig.nodes[scene_.rig_nodes[child]].parent == move.node) shift(child, "position", -move.to);
    }
  }

  /// Godot looks in RESET for the very track that a clip lacks, so each kind of track needs its own key.
  void set_reset_key(const SetResetKey& key) {
    const PlayedClip& clip = played(key.clip);
    const TreeId id = tree_id(key.target);
    std::vector<const WrittenTrack*> likes;
    for (const Keyed& each : tracks_in(scene_.clips, id, key.property)) {
      if (each.clip->player == clip.player) likes.push_back(each.track);
    }
    for (const auto& [target, track] : added_) {
      if (target == id && channel(track, id).property == key.property) likes.push_back(&track);
    }
    const auto reset = std::ranges::find(scene_.resets, clip.player, &PlayedClip::player);
    const auto unprefixed = std::ranges::find_if(scene_.clips, [&](const PlayedClip& each) {
      return each.player == clip.player && each.listed_in && each.name.find('/') == std::string::npos;
    });
    if (reset == scene_.resets.end() && unprefixed == scene_.clips.end()) {
      decline("{} has no RESET, and no library without a name to hold one", node(clip.player).name);
    }
    std::set<std::pair<bool, std::string>> made;
    for (const WrittenTrack* like : likes) {
      if (!made.emplace(like->type == WrittenTrack::Type::packed, like->component).second) continue;
      const WrittenTrack track = one_key_track(*like, channel(*like, id), key.value);
      if (reset == scene_.resets.end()) {
        patch_.add_reset_track(unprefixed->listed_in, track);
      } else {
        patch_.add_track(*reset->animation, track);
      }
    }
  }

  LoadedScene scene_;
  const Rig& rig_;
  ScenePatch patch_;
  std::set<const WrittenTrack*> edited_tracks_;
  std::set<std::pair<const Animation*, std::string>> added_targets_;
  std::vector<std::pair<TreeId, WrittenTrack>> added_;
};

EditResult apply(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  return SceneEditor(source, rig).apply(edits);
} catch (const InputError& error) {
  if (error.code() != ErrorCode::unsupported) throw;
  return EditRefusal{EditRefusal::Kind::storage, error.what()};
}

}  // namespace
}  // namespace godot

extern const Editor godot_editor{
    EditKinds{Edit::Kind::set_track, Edit::Kind::remove_track, Edit::Kind::set_rest, Edit::Kind::move_origin,
              Edit::Kind::set_reset_key}
        .with_kept_tree(),
    godot::apply};

}  // namespace riglint
