// Each Animator's clips, bound by path to the objects below it.
#include <algorithm>
#include <cmath>

#include "formats/unity/controller.hpp"
#include "formats/unity/import.hpp"
#include "rig/scale.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::unity {
namespace {

/// Writes all of a transform curve's axes.
void evaluate_axes(const StoredCurve& stored, double time_s, Vec3& value) {
  for (std::size_t i = 0; i < stored.curves.size(); ++i) {
    evaluate(stored.curves[i], time_s, {&value.x + i, stored.curves[i].width});
  }
}

/// For a node that other clips turn by quaternions, or in another order.
Curve as_quaternions(const StoredCurve& euler, double fps) {
  constexpr double samples_per_frame = 4;
  constexpr double most_samples_per_span = 256;
  const std::vector<double>& keys_s = euler.curves.front().times_s;
  Curve curve{.width = 4, .is_quaternion = true};
  const auto add = [&](double time_s, double sampled_s) {
    Vec3 angles_deg{0.0};
    evaluate_axes(euler, sampled_s, angles_deg);
    const Quat turn = quat_from_rotation(rotation_from_euler(angles_deg, euler.order));
    curve.times_s.push_back(time_s);
    curve.values.insert(curve.values.end(), {turn.x, turn.y, turn.z, turn.w});
  };
  add(keys_s.front(), keys_s.front());
  for (std::size_t key = 1; key < keys_s.size(); ++key) {
    const double length_s = keys_s[key] - keys_s[key - 1];
    const double samples = std::min(std::ceil(length_s * fps * samples_per_frame), most_samples_per_span);
    for (int i = 1; i < samples; ++i) {
      const double time_s = keys_s[key - 1] + length_s * i / samples;
      add(time_s, time_s);
    }
    const auto steps = [&](const Curve& axis) { return !is_cubic_after(axis, key - 1); };
    if (std::ranges::any_of(euler.curves, steps)) add(keys_s[key], std::nextafter(keys_s[key], -HUGE_VAL));
    add(keys_s[key], keys_s[key]);
  }
  return curve;
}

Curve mapped_curve(Curve curve, double factor, double offset) {
  for (double& value : curve.values) value = value * factor + offset;
  for (Handles& handles : curve.handles) {
    handles.out_value = handles.out_value * factor + offset;
    handles.in_value = handles.in_value * factor + offset;
  }
  return curve;
}

class AnimatorReader {
 public:
  explicit AnimatorReader(Import& import) : import_(import), rig_(import.rig), project_(import.project) {}

  void read() {
    for (NodeId id = 0; id < rig_.nodes.size(); ++id) {
      if (import_.object(id).is_player) add_player(id);
    }
    choose_rotations();
    for (const Bound& bound : bound_) add_tracks(bound);
  }

 private:
  struct Loaded {
    const StoredClip* clip = nullptr;
    std::uint32_t document = 0;
  };

  /// A curve, and where it plays.
  struct Bound {
    std::size_t clip = 0;
    NodeId node = no_id;
    const StoredCurve* curve = nullptr;
  };

  void add_player(NodeId owner) {
    const std::unordered_map<std::string, NodeId> nodes = nodes_by_path(owner);
    for (const Object& component : import_.object(owner).components) {
      if (!is_player(component.text->class_id)) continue;
      const Fields fields = import_.hierarchy.fields(component);
      for (const ClipUse& use : uses_by(fields)) {
        const Loaded loaded = load(use.clip);
        if (loaded.clip == nullptr) continue;
        const StoredClip& stored = *loaded.clip;
        const bool loops =
            stored.leaves_wrap_to_player ? fields.number("m_WrapMode") == 2 : stored.asks_for_loop;
        if (use.is_default) import_.default_clips.push_back(rig_.clips.size());
        bind(stored, owner, nodes);
        rig_.clips.push_back({{.name = stored.name,
                               .place = {loaded.document, stored.index, stored.line},
                               .end_s = stored.length_s,
                               .fps = stored.fps,
                               .loops = loops && !use.always_exits,
                               .owner = owner,
                               .unkeyed = use.writes_defaults ? Unkeyed::rest : Unkeyed::left_over}});
      }
    }
  }

  std::vector<ClipUse> uses_by(const Fields& player) {
    if (const Reference controller = player.reference("m_Controller")) {
      if (!controllers_.contains(controller)) {
        controllers_[controller] = clips_of_controller(project_, controller);
      }
      return controllers_[controller];
    }
    std::vector<ClipUse> uses;
    const auto add = [&](const std::string& property, bool is_default) {
      if (const Reference clip = player.reference(property)) add_use(uses, {clip, is_default, false});
    };
    add("m_Animation", player.flag("m_PlayAutomatically", true));
    for (const std::string& item : player.items("m_Animations")) add(item, false);
    return uses;
  }

  /// Among equal paths the first wins.
  std::unordered_map<std::string, NodeId> nodes_by_path(NodeId owner) {
    std::unordered_map<std::string, NodeId> nodes{{"", owner}};
    std::vector<const std::string*> paths{nullptr};
    for (NodeId id = owner + 1; id < rig_.nodes.size(); ++id) {
      const Node& node = rig_.nodes[id];
      if (node.parent == no_id || node.parent < owner) break;
      std::string path = node.parent == owner ? node.name : *paths[node.parent - owner] + "/" + node.name;
      capacity::require(path_bytes_ += static_cast<double>(path.size() + 1), {500'000'000, "bytes of paths"},
                        "its Animators");
      paths.push_back(&nodes.emplace(std::move(path), id).first->first);
    }
    return nodes;
  }

  Loaded load(const Reference& reference) {
    const auto [entry, is_new] = loaded_.try_emplace(reference);
    Loaded& loaded = entry->second;
    if (!is_new) return loaded;
    const Path* path =
        reference.guid.empty() ? &project_.own_path() : project_.find(reference.guid, "a clip");
    if (path == nullptr) return loaded;
    constexpr std::array<std::string_view, 6> own_formats{".anim",     ".asset",  ".controller",
                                                          ".playable", ".prefab", ".unity"};
    if (std::ranges::count(own_formats, extension_of(*path)) > 0) {
      project_.attempt(*path, "its clip is not checked", [&] {
        loaded = {&read_clip(project_.files(), *path, reference.id), import_.document(*path, unity_origin)};
      });
    } else if (const Model* model = import_.models.find(reference.guid, "a clip")) {
      try {
        Origin origin = unity_origin;
        origin.program = model->origin().program;
        origin.why_read_only = "its clip is a take of a model, which is repaired in its own file";
        loaded = {&takes_.emplace_back(model->clip(reference.id)), import_.document(*path, origin)};
      } catch (const InputError& error) {
        project_.notice(
            fmt::format("a clip of \"{}\" is not checked here: {}", project_.name_of(*path), error.what()));
      }
    }
    return loaded;
  }

  void bind(const StoredClip& stored, NodeId owner, const std::unordered_map<std::string, NodeId>& nodes) {
    std::set<std::string> lost;
    for (const StoredCurve& curve : stored.curves) {
      const auto node = nodes.find(curve.path);
      if (node == nodes.end()) {
        lost.insert(fmt::format("\"{}\"", curve.path));
      } else if (!curve.curves.empty()) {
        for (const Curve& axes : curve.curves) {
          key_values_ += static_cast<double>(5 * axes.values.size() + 32);
        }
        capacity::require(key_values_, capacity::key_values, "its clips");
        bound_.push_back({rig_.clips.size(), node->second, &curve});
      }
    }
    for (const std::string& feature : stored.unsimulated) import_.omissions[feature].insert(stored.name);
    if (lost.empty()) return;
    project_.notice(fmt::format("clip \"{}\" keys {}, which \"{}\" does not hold, so those curves do nothing",
                                stored.name, listed(std::vector(lost.begin(), lost.end()), 8),
                                rig_.nodes[owner].name));
  }

  /// A node has Euler angles if all its clips turn it so, in one order.
  void choose_rotations() {
    std::map<NodeId, std::set<std::optional<EulerOrder>>> ways;
    for (const Bound& bound : bound_) {
      if (bound.curve->property == Property::rotation) ways[bound.node].insert(std::nullopt);
      if (bound.curve->property == Property::euler_deg) ways[bound.node].insert(bound.curve->order);
    }
    for (const auto& [id, orders] : ways) {
      const std::optional<EulerOrder> order = *orders.begin();
      if (orders.size() > 1 || !order) continue;
      Node& node = rig_.nodes[id];
      node.euler_order = order;
      node.rest.euler_deg = euler_deg_from_rotation(rotation_from_quat(node.rest.rotation), *order);
      node.rest.rotation = Transform{}.rotation;
    }
  }

  void add_tracks(const Bound& bound) {
    const StoredCurve& stored = *bound.curve;
    Clip& clip = rig_.clips[bound.clip];
    if (stored.property == Property::parameter) return add_parameter_tracks(bound);
    if (stored.property == Property::euler_deg && !rig_.nodes[bound.node].euler_order) {
      Curve turns = as_quaternions(stored, clip.fps);
      capacity::require(key_values_ += static_cast<double>(turns.values.size()), capacity::key_values,
                        "its clips");
      return clip.tracks.push_back({Property::rotation, bound.node, 0, std::move(turns), stored.line});
    }
    for (std::uint32_t axis = 0; axis < stored.curves.size(); ++axis) {
      clip.tracks.push_back({stored.property, bound.node, axis, stored.curves[axis], stored.line});
    }
  }

  void add_parameter_tracks(const Bound& bound) {
    const StoredCurve& stored = *bound.curve;
    constexpr std::array drawing{class_id::sprite_renderer, class_id::mesh_renderer,
                                 class_id::skinned_mesh_renderer};
    const bool draws = std::ranges::count(drawing, stored.class_id) > 0 &&
                       import_.object(bound.node).component(stored.class_id) != nullptr;
    if (!draws && stored.class_id != class_id::game_object) return;
    const auto add = [&](const std::string& attribute, Curve curve) {
      const auto [entry, is_new] = import_.parameters.try_emplace({bound.node, stored.class_id, attribute});
      if (is_new) entry->second = add_parameter(rig_, {rig_.nodes[bound.node].name, attribute});
      rig_.clips[bound.clip].tracks.push_back(
          {Property::parameter, entry->second, 0, std::move(curve), stored.line});
    };
    Curve curve = stored.curves.front();
    for (std::size_t key = 0; key < stored.sprites.size(); ++key) {
      std::vector<Reference>& sprites = import_.sprites[bound.node];
      const auto index = std::ranges::find(sprites, stored.sprites[key]) - sprites.begin();
      if (index == std::ssize(sprites)) sprites.push_back(stored.sprites[key]);
      curve.values[key] = static_cast<double>(index);
    }
    if (stored.attribute.starts_with("m_Flip")) {
      add(std::string(opposite_prefix) + stored.attribute, mapped_curve(curve, -1, 1));
    }
    if (stored.attribute.starts_with("blendShape.")) curve = mapped_curve(std::move(curve), 0.01, 0);
    add(stored.attribute, std::move(curve));
  }

  Import& import_;
  Rig& rig_;
  Project& project_;
  std::map<Reference, std::vector<ClipUse>> controllers_;
  std::map<Reference, Loaded> loaded_;
  std::deque<StoredClip> takes_;
  std::vector<Bound> bound_;
  double key_values_ = 0;
  double path_bytes_ = 0;
};

/// The scale on which a clip leaves a node, if it never comes near the stored one.
std::optional<Vec3> scale_in_place_of_stored(const Rig& rig, const Clip& clip, NodeId node,
                                             const std::vector<const Track*>& tracks) {
  constexpr double near_share = 0.02;
  const Vec3 stored = rig.nodes[node].rest.scale;
  const double steps = std::clamp(std::ceil(clip.end_s * clip.fps), 1.0, 2000.0);
  Vec3 scale = stored;
  for (int step = 0; step <= steps; ++step) {
    for (const Track* track : tracks) {
      evaluate(track->curve, clip.end_s * step / steps,
               {&scale.x + track->first_component, track->curve.width});
    }
    Vec3 excess = glm::abs(glm::abs(scale) - glm::abs(stored)) - near_share * glm::abs(stored);
    if (rig.dimensions == 2) excess.z = 0;
    if (largest(excess) <= 0) return std::nullopt;
  }
  // A state that hides an object says nothing of its size.
  if (smallest_size(scale, rig.dimensions) <= popping_share * smallest_size(stored, rig.dimensions)) {
    return std::nullopt;
  }
  return scale;
}

}  // namespace

void read_clips(Import& import) { AnimatorReader(import).read(); }

void find_bind_scales(Import& import) {
  for (const std::size_t index : import.default_clips) {
    const Clip& clip = import.rig.clips[index];
    std::map<NodeId, std::vector<const Track*>> scaled;
    for (const Track& track : clip.tracks) {
      if (track.property == Property::scale) scaled[track.target].push_back(&track);
    }
    for (const auto& [node, tracks] : scaled) {
      import.rig.nodes[node].bind_scale = scale_in_place_of_stored(import.rig, clip, node, tracks);
    }
  }
}

}  // namespace riglint::unity
