// A repair gives values, and a scene has tracks with keys that someone placed and eased. These put the one
// into the other.
#pragma once

#include "formats/godot/scene.hpp"
#include "formats/wanted_keys.hpp"

namespace riglint::godot {

Components components_of(const Channel& channel);

/// Gives a track the wanted values on its own keys. Returns whether it has them between those too.
bool fit(WrittenTrack& track, const Channel& channel, const Animation& animation, const WantedKeys& wanted);

/// The same target, with no keys, joined by straight lines.
WrittenTrack straight_track(const WrittenTrack& like);

void add_key(WrittenTrack& track, double time_s, const Channel& channel, const Vec3& value,
             bool is_held = false);

/// Of the same kind, so that Godot blends it with the tracks that it is like.
WrittenTrack one_key_track(const WrittenTrack& like, const Channel& channel, const Vec3& value);

}  // namespace riglint::godot
