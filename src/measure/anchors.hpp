// An anchor is a point that must stay put while it is in contact, however we came to know of it. Each says
// when it holds, where it is, and where it should be; the gap between those two is the fault.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/frame.hpp"

namespace riglint {

class Anchor {
 public:
  enum class Kind : std::uint8_t { deformer, pinned, floor, inferred };

  struct Gap {
    Vec3 at;
    Vec3 home;
    double offset = 0;  // their distance; negative where the anchor is below its home
  };

  virtual ~Anchor() = default;

  /// Whether it is in contact. Frames may come in any order.
  virtual bool holds_on(Frame& frame) = 0;
  /// On a frame on which it holds.
  Gap gap(Frame& frame);
  /// Where it is in any pose of that frame. For the lowest vertex, only the level is true.
  virtual Vec3 place(Frame& frame, Snapshot& posed) = 0;
  /// The point to draw.
  virtual Vec3 mark(Frame& frame) { return place(frame, frame.unsmeared()); }

  [[nodiscard]] bool is_on_a_floor() const { return kind == Kind::floor || kind == Kind::inferred; }
  /// Which of the check's limits applies.
  [[nodiscard]] std::string_view limit_name() const {
    return kind == Kind::deformer ? "deformer" : kind == Kind::inferred ? "inferred" : "declared";
  }

  const Kind kind;
  std::string name;
  NodePoint point;                   // none for the lowest vertex
  double height = 1;                 // of its figure
  double least_gap = 0;              // a shorter one cannot be seen, whatever the height
  std::uint32_t deformer = no_id;    // whose own contact it is
  std::uint32_t contact = no_id;     // in `Rig::contacts`, if it is declared
  bool is_promised = false;          // declared with frames, so that it holds whatever moves it
  const ScaledFigure* of = nullptr;  // whose lowest vertex it is

 protected:
  Anchor(const ClipRun& run, Kind anchor_kind) : kind(anchor_kind), run_(run) {}
  virtual Vec3 home(Frame& frame, const Vec3& at) = 0;

  const ClipRun& run_;
};

/// The clip's anchors: each deformer's contact, each declared contact, and each scaled figure's lowest vertex
/// wherever those leave its footing open.
std::vector<std::unique_ptr<Anchor>> find_anchors(const ClipRun& run);

/// Of the vertices that are shown.
Vec3 lowest_vertex(Snapshot& shown, const PartList& parts);

/// Whether a contact is declared for any frame of the clip.
bool holds_in(const Contact& contact, const Clip& clip);

/// Whether any of the ranges has a frame of the clip. No range at all stands for every frame.
bool reaches_into(std::span<const FrameRange> ranges, const Clip& clip);

}  // namespace riglint
