// Small rigs for tests, built in memory. Each call applies to the latest bone.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rig/finish.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// Makes a 2D rig, with y up and its floor at 0.
class RigBuilder {
 public:
  RigBuilder() { rig_.dimensions = 2; }

  RigBuilder& bone(std::string name, const std::string& parent = "") {
    rig_.nodes.push_back({.name = std::move(name),
                          .parent = parent.empty() ? no_id : find_nodes(rig_, parent).at(0),
                          .place = {.index = static_cast<std::uint32_t>(rig_.nodes.size())},
                          .euler_order = EulerOrder::xyz});
    return *this;
  }
  RigBuilder& at(double x, double y) { return set(&Transform::translation, Vec3{x, y, 0}); }
  RigBuilder& scale(double x, double y) { return set(&Transform::scale, Vec3{x, y, 1}); }
  RigBuilder& turn_deg(double angle_deg) { return set(&Transform::euler_deg, Vec3{0, 0, angle_deg}); }
  RigBuilder& inherit(Inherit mode) { return set(&Transform::inherit, mode); }

  /// A rigid rectangle between two corners, in the bone's space.
  RigBuilder& box(float left, float bottom, float right, float top) {
    rig_.parts.push_back({.name = rig_.nodes.back().name,
                          .mesh = static_cast<std::uint32_t>(rig_.meshes.size()),
                          .node = last_bone()});
    rig_.meshes.push_back(
        {.positions = {{left, bottom, 0}, {right, bottom, 0}, {right, top, 0}, {left, top, 0}},
         .triangles = {{0, 1, 2}, {0, 2, 3}}});
    return *this;
  }

  /// Binds the latest box to its bone by weights.
  RigBuilder& weighted() {
    rig_.parts.back().joints = {{last_bone()}};
    rig_.meshes.back().influence_starts = {0, 1, 2, 3, 4};
    rig_.meshes.back().influences.assign(4, {0, 1});
    return *this;
  }

  /// A shape key that moves the latest box's corners, counter-clockwise from the bottom left.
  RigBuilder& shape(std::string name, std::vector<Vec3f> offsets) {
    rig_.meshes.back().morphs.push_back({{0, 1, 2, 3}, std::move(offsets)});
    rig_.parts.back().morph_parameters.push_back(
        add_parameter(rig_, {rig_.nodes.back().name, std::move(name)}));
    return *this;
  }

  RigBuilder& contact(Contact::Kind kind, double x, double y, std::vector<FrameRange> frames = {}) {
    rig_.contacts.push_back({rig_.nodes.back().name, kind, {last_bone(), {x, y, 0}}, {}, std::move(frames)});
    return *this;
  }

  /// Starts a clip at 30 frames a second. The keys that follow are its own: linear, and by frame.
  RigBuilder& clip(std::string name) {
    rig_.clips.push_back({{.name = std::move(name)}});
    return *this;
  }
  /// Keys are {frame, x, y}.
  RigBuilder& key_scale(const std::string& bone, const std::vector<std::vector<double>>& keys) {
    return add_track({Property::scale, find_nodes(rig_, bone).at(0)}, keys);
  }
  RigBuilder& key_position(const std::string& bone, const std::vector<std::vector<double>>& keys) {
    return add_track({Property::translation, find_nodes(rig_, bone).at(0)}, keys);
  }
  /// Keys are {frame, value}.
  RigBuilder& key_turn_deg(const std::string& bone, const std::vector<std::vector<double>>& keys) {
    return add_track({Property::euler_deg, find_nodes(rig_, bone).at(0), 2}, keys);
  }
  RigBuilder& key_shape(ParameterId shape, const std::vector<std::vector<double>>& keys) {
    return add_track({Property::parameter, shape}, keys);
  }

  [[nodiscard]] Rig build() const {
    Rig rig = rig_;
    finish_rig(rig);
    return rig;
  }

 private:
  [[nodiscard]] NodeId last_bone() const { return static_cast<NodeId>(rig_.nodes.size() - 1); }

  template <typename Value>
  RigBuilder& set(Value Transform::*field, const Value& value) {
    rig_.nodes.back().rest.*field = value;
    return *this;
  }

  RigBuilder& add_track(Track track, const std::vector<std::vector<double>>& keys) {
    Clip& latest = rig_.clips.back();
    track.curve.width = keys.front().size() - 1;
    for (const std::vector<double>& key : keys) {
      track.curve.times_s.push_back(key.front() / latest.fps);
      track.curve.values.insert(track.curve.values.end(), key.begin() + 1, key.end());
    }
    latest.end_s = std::max(latest.end_s, track.curve.times_s.back());
    latest.tracks.push_back(std::move(track));
    return *this;
  }

  Rig rig_;
};

}  // namespace riglint
