// What a change did to a rig, as plain data: it needs neither rig to be read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"
#include "math/affine.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// As a share of the height: 5 pixels where the figure fills a 1080p screen, and above the noise of a
/// re-export.
constexpr double default_tolerance = 0.005;

enum class ClipStatus : std::uint8_t { same, changed, added, removed, renamed, not_compared };

std::string_view clip_status_name(ClipStatus status);

/// The frames on which two clips are compared: from the start of each, for as long as either lasts.
struct SharedFrames {
  double old_start_s = 0;
  double new_start_s = 0;
  double fps = 30;  // the higher of their rates
  double slower_fps = 30;
  int first = 0;  // the number of the first, on the old clip's timeline
  std::size_t count = 1;
};

/// The point that moved farthest on one frame. Its places are in the old rig's world.
struct Move {
  double share_of_height = 0;
  Vec3 from{0.0};
  Vec3 to{0.0};
};

/// A part that one version draws on a frame, and the other does not.
struct PartSwitch {
  std::string part;
  int frame = 0;  // the first such
  bool is_drawn_in_new = false;
};

/// Two parts that overlap, and are painted in the other order.
struct OrderSwitch {
  std::string front;  // in the new version
  std::string behind;
  int frame = 0;  // the first such
};

/// A bone that no vertex follows. A game may hang a prop on it.
struct BareBoneMove {
  std::string node;
  int frame = 0;  // on which it is farthest
  double share_of_height = 0;
};

/// One clip, or the rest pose.
struct ClipDifference {
  std::string name;      // in the new rig, if it is there
  std::string old_name;  // empty for an added clip
  std::optional<std::size_t> old_index;
  std::optional<std::size_t> new_index;
  ClipStatus status = ClipStatus::same;
  std::string reason;  // why it was not compared

  /// The largest on any frame, over the old figure's height. None where nothing was measured.
  std::optional<double> displacement;
  bool has_moved = false;  // that is past the tolerance
  int worst_frame = 0;
  bool is_between_frames = false;  // the worst comes after that frame, beside a step
  std::string node;                // that moves the farthest point most; by its new name, if it has one
  std::vector<FrameRange> frames;  // that differ
  std::optional<PartSwitch> part_switch;
  std::optional<OrderSwitch> order_switch;
  std::optional<BareBoneMove> bare_bone;  // the one that moves farthest, if past the tolerance
  double old_length_s = 0;
  double new_length_s = 0;
  bool length_changed = false;  // by a frame or more

  SharedFrames shared;
  std::vector<Move> moves;  // one for each shared frame
};

/// The frame on which its change is best seen.
int telling_frame(const ClipDifference& clip);

struct NodeRename {
  std::string old_name;
  std::string name;
};

struct NodeMove {
  std::string name;
  std::string old_parent;  // empty for none
  std::string parent;
};

struct NodeDifferences {
  std::vector<std::string> added;
  std::vector<std::string> removed;
  std::vector<NodeRename> renamed;
  std::vector<NodeMove> reparented;
  /// In one version only, but of the kind that exporters add and drop, such as the tip of a bone.
  std::vector<std::string> packaging;
};

/// Vertices are counted once for each place and way of deforming, so a split seam adds none.
struct MeshDifference {
  std::size_t common = 0;  // the old vertices that the new rig has too
  std::size_t added = 0;
  std::size_t removed = 0;
  std::vector<std::string> parts;      // that came, went or changed in any way
  std::vector<std::string> refaced;    // those of them whose faces came, went or were turned over
  std::vector<std::string> repainted;  // those that show another image

  /// Whether it changed in a way that no move measures.
  [[nodiscard]] bool differs() const { return added + removed > 0 || !refaced.empty() || !repainted.empty(); }
  [[nodiscard]] bool changed() const { return !parts.empty(); }
};

struct WorseFinding {
  Finding finding;
  Severity old_severity = Severity::note;
  double old_value = 0;  // in the new rig's units
  std::optional<double> old_displacement;
};

/// Each list is worst first, and has no quiet notes.
struct FindingDifferences {
  std::vector<Finding> added;
  std::vector<WorseFinding> worse;
  std::vector<WorseFinding> no_worse;  // for a caller that allows less growth
  std::vector<Finding> mended;         // as the old rig had them
};

struct RigDifference {
  /// False where the rigs have nothing in common. All else is then empty.
  bool are_related = true;
  MeshDifference mesh;
  NodeDifferences nodes;
  std::vector<Variant> added_variants;
  std::vector<Variant> removed_variants;
  std::vector<ClipDifference> clips;  // in the new rig's order, and then those that were removed
  ClipDifference rest_pose;
  /// False where the rest pose is only the frame that was on screen at export.
  bool rest_pose_counts = true;
  FindingDifferences findings;       // empty until `compare_findings` fills it
  std::vector<std::string> notices;  // what was not compared

  Mat3 old_from_new{1.0};           // turns the new rig's units and axes into the old one's
  std::vector<NodeId> new_node_of;  // for each old node; `no_id` for one that went

  /// Else joints stood in for all of them.
  [[nodiscard]] bool measured_vertices() const { return mesh.common > 0; }
};

/// Whether a player or a game could tell them apart: a clip, the rest pose or the mesh changed, or a clip,
/// node, skin or scene came, went or was renamed.
bool differs(const RigDifference& difference);

/// The clip, or the rest pose, that changed most. Null where none changed.
const ClipDifference* largest_change(const RigDifference& difference);

}  // namespace riglint
