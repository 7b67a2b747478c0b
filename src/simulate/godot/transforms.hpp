// Godot knows a node only by its position, rotation and scale. These say what a file's tracks and pivots come
// to in those terms.
#pragma once

#include "rig/import_settings.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint::importer {

using Tracks = ImportSettings::Tracks;

/// Two pivots this near, in the file's units, are one.
constexpr double same_pivot = 0.001;

inline bool is_of_a_transform(const Track& track) {
  return track.property != Property::parameter && track.property != Property::inherit;
}

/// Pivots count as position.
inline Property channel_of(Property property) {
  const bool turns = property == Property::rotation || property == Property::euler_deg ||
                     property == Property::pre_rotation_deg || property == Property::post_rotation_deg;
  return turns ? Property::rotation : property == Property::scale ? property : Property::translation;
}

template <typename Visit>
void for_each_transform_track(const Clip& clip, Visit visit) {
  for_each_track_list(clip, [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (is_of_a_transform(track)) visit(track);
    }
  });
}

/// Where a node turns and scales about one point, Godot moves its origin there. In the node's own space.
inline Vec3 imported_origin(const Rig& rig, NodeId id) {
  if (rig.nodes[id].pivots == no_id) return Vec3{0.0};
  const Pivots& pivots = rig.pivots[rig.nodes[id].pivots];
  return glm::distance(pivots.rotation_pivot, pivots.scaling_pivot) <= same_pivot ? pivots.rotation_pivot
                                                                                  : Vec3{0.0};
}

/// The node's own transform, about that origin.
inline Local imported_local(const Rig& rig, const Channels& values, NodeId id) {
  Local local = unskewed_local(rig, values, id);
  local.origin = local.matrix() * imported_origin(rig, id);
  return local;
}

}  // namespace riglint::importer
