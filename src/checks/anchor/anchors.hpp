#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/frame.hpp"

namespace riglint {

/// A point that scale must not move, however we came to know of it.
class Anchor {
 public:
  enum class Kind : std::uint8_t { deformer, pinned, floor, inferred };

  /// The clip's anchors: each deformer's contact and each declared contact, and the lowest vertex wherever
  /// those leave the footing open.
  static std::vector<Anchor> all_in(const ClipRun& run);

  /// How far scale has moved the anchor, negative where it went down; or nothing where it is not in contact.
  /// Frames must come in order.
  std::optional<double> offset(Frame& frame);

  /// The same for any pose of a frame on which it was in contact. `rest` is that frame at rest scale, or for
  /// a deformer's contact, without that deformer.
  double offset_of(Snapshot& shown, Snapshot& rest, const Vec3& began_at) const;

  /// For the lowest vertex: the parts that do not count on a frame, which is `rest` at rest scale. Still legs
  /// under a squashed body do count; they go only where the scaled parts stand on the floor themselves.
  const PartSet& left_out(Snapshot& rest) const;

  /// Which of the check's limits applies.
  [[nodiscard]] std::string_view limit_name() const {
    return kind == Kind::deformer ? "deformer" : kind == Kind::inferred ? "inferred" : "declared";
  }

  Kind kind = Kind::inferred;
  std::string name;
  NodePoint point;  // none for the lowest vertex
  std::uint32_t deformer = no_id;
  Vec3 began{0.0};  // where a pin was, at rest scale, when its present contact began

 private:
  explicit Anchor(const ClipRun& run) : run_(&run) {}
  [[nodiscard]] bool is_declared_on(const Frame& frame) const;
  std::optional<double> floor_offset(Frame& frame);
  std::optional<double> lowest_vertex_offset(Frame& frame);
  [[nodiscard]] bool is_on_floor(double height) const;

  const ClipRun* run_;
  const Contact* contact_ = nullptr;
  std::vector<NodePoint> stands_in_for_;  // floor contacts, which take over wherever one of them touches
  Vec3 in_rest_pose_{0.0};
  bool was_in_contact_ = false;
  bool has_touched_ = false;
  std::unique_ptr<Snapshot> without_deformer_;
};

/// Whether any of the ranges has a frame of the clip. No range at all stands for every frame.
bool reaches_into(std::span<const FrameRange> ranges, const Clip& clip);

}  // namespace riglint
