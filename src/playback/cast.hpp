// An engine's scene may be a whole level, in which the character that a clip plays on would be a speck. So a
// recording shows only the figures that its clip or its findings touch, each with its own floor and
// colliders.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "playback/stage_view.hpp"

namespace riglint {

/// Of any rig that is no scene, it is all.
struct Cast {
  /// `subjects` are the nodes of the findings, worst first.
  Cast(const RigFacts& facts, const Clip* clip, std::span<const NodeId> subjects = {});

  PartList parts;        // that have an outline
  PartList faint_parts;  // sprites that have none, such as a soft shadow
  std::vector<NodeId> joints;
  std::vector<int> joint_parents;  // into `joints`; -1 for none
  std::vector<NodeId> collider_nodes;
  const Figure* lead = nullptr;  // in a scene: the one that the stage is set for
};

/// Its steps are a share of the height of the lead.
StageView stage_for(const RigFacts& facts, const Cast& cast, const Vec3& near,
                    int scanlines = fine_scanlines);

/// A point near the cast.
Vec3 place_of(const Cast& cast, const Pose& pose);

/// Its level on stage. None where the figure, which may be null, stands on nothing.
std::optional<std::int32_t> floor_on_stage(const Rig& rig, const Figure* figure, const StageView& stage);

Outlines collider_outlines(const Rig& rig, const Cast& cast, const Pose& pose, const StageView& stage);

}  // namespace riglint
