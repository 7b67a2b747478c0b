// One scene on its way to a rig. Its tree and its players' clips are found first, since what is keyed decides
// how a node is stored. The editor reads a scene in the same way, to find the text behind a node or a track.
#pragma once

#include <map>
#include <vector>

#include "formats/godot/animation.hpp"
#include "formats/godot/tree.hpp"

namespace riglint::godot {

struct BoundTrack {
  const WrittenTrack* track = nullptr;
  TreeId node = no_id;
};

/// One Animation, as one player plays it.
struct PlayedClip {
  std::string name;  // in that player
  TreeId player = no_id;
  TreeId root = no_id;  // where its paths start
  const Animation* animation = nullptr;
  FileValue listed_in;             // the map of its library, in Godot 4
  std::vector<BoundTrack> tracks;  // those that find a node outside the UI
};

/// A track on a node, with the number of its clip.
struct NodeTrack {
  std::size_t clip = 0;
  const WrittenTrack* track = nullptr;
};

struct LoadedScene {
  explicit LoadedScene(const Source& source) : loader(source), tree(loader) {}

  Loader loader;
  Tree tree;
  std::map<const Section*, Animation> animations;
  std::vector<PlayedClip> clips;  // as in `rig.clips`
  std::vector<PlayedClip> resets;
  std::vector<std::vector<NodeTrack>> tracks_on;  // by tree node

  Rig rig;
  std::vector<NodeId> rig_nodes;     // by tree node; `no_id` for one that is left out
  std::vector<NodeId> offset_nodes;  // by tree node: the added child that carries a keyed `offset`
  std::vector<bool> is_driven;       // by tree node: a RemoteTransform places it

  [[nodiscard]] bool is_keyed(TreeId node, std::string_view property) const;
  [[nodiscard]] Place place_of(const FileSection& written);
  /// The time of every frame, for keys that no curve can stand for. Fails once a scene has asked for too
  /// many.
  [[nodiscard]] std::vector<double> frames_to_sample_s(const Animation& animation);
  [[nodiscard]] Space drawn_space() const { return rig.dimensions == 2 ? Space::flat : Space::solid; }

 private:
  std::map<const ResourceFile*, std::uint32_t> documents_;
  double sampled_frames_ = 0;
};

/// The steps, in their order.
void find_clips(LoadedScene& scene);
void add_nodes(LoadedScene& scene);
void add_clips(LoadedScene& scene);
void add_parts(LoadedScene& scene);
void add_physics(LoadedScene& scene);

/// All of them.
void read_scene(LoadedScene& scene);

/// The numbers of a node that a track keys, in riglint's units.
struct Channel {
  Property property = Property::translation;
  std::uint32_t first = 0;
  std::size_t width = 1;
  double per_written = 1;  // degrees to a radian, for some
};

/// Nothing for a track that keys no position, rotation, scale or skew.
std::optional<Channel> channel_of(const WrittenTrack& track, Space space);

}  // namespace riglint::godot
