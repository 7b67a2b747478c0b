// Makes a built rig an engine's scene, with what a reader would record of its bodies and players.
#pragma once

#include <string>
#include <string_view>

#include "helpers/findings.hpp"

namespace riglint {

/// A body far above y = 0, with a shape and a sprite 40 square about its origin, and a player.
inline RigBuilder hero_scene() {
  RigBuilder builder;
  builder.bone("Hero").at(0, 500).bone("Shape", "Hero").bone("Player", "Hero");
  return builder.bone("Sprite", "Hero").box(-20, -20, 20, 20);
}

/// A squash to 0.7 over 3 frames, which lifts the feet of that sprite by 6.
inline RigBuilder with_squash(RigBuilder builder, const std::string& clip = "land",
                              const std::string& node = "Sprite") {
  return builder.clip(clip).key_scale(node, {{0, 1, 1}, {3, 1.3, 0.7}, {9, 1, 1}});
}

inline Node& node_named(Rig& rig, std::string_view name) { return rig.nodes[find_nodes(rig, name).at(0)]; }

inline Rig in_engine(std::string_view engine, const RigBuilder& builder) {
  Rig rig = builder.build();
  Origin& origin = rig.documents.front().origin;
  origin.engine = engine;
  origin.program = engine == "godot" ? Program::godot : Program::unity;
  node_named(rig, "Hero").body = PhysicsBody{.gravity = 400};
  node_named(rig, "Shape").colliders = {{.half_size = {20, 20, 0}}};
  for (Clip& clip : rig.clips) {
    clip.owner = find_nodes(rig, "Player").at(0);
    clip.unkeyed = engine == "godot" ? Unkeyed::left_over : Unkeyed::rest;
  }
  return rig;
}

inline std::vector<Finding> scene_findings(const std::string& check, const Rig& rig) {
  return result_of(check, rig, {.engine = engine_named(rig.origin().engine)}).findings;
}

}  // namespace riglint
