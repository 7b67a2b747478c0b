// A silhouette hides what lies inside it, such as an eye, or one foot behind the other. So the part that a
// finding or a change names has outlines of its own.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "checks/finding.hpp"
#include "measure/frame.hpp"
#include "playback/stage_view.hpp"

namespace riglint {

/// Outlines what follows one node.
class PartOutliner {
 public:
  PartOutliner(const RigFacts& facts, NodeId node);

  /// Narrows it to the triangles at some vertices of one part, given by their place in its mesh.
  void keep_to(const Part& part, std::span<const Vec3f> vertices);

  Outlines outlines(const PosedMesh& posed, const StageView& stage);

  [[nodiscard]] const Figure& figure() const { return figure_; }
  /// Those of the figure's points that are the part's.
  [[nodiscard]] const std::vector<std::size_t>& points() const { return points_; }
  /// The figure's own outlines then show it.
  [[nodiscard]] bool is_whole_figure() const { return is_whole_figure_; }

 private:
  [[nodiscard]] std::vector<std::uint32_t> triangles_at_faulty_vertices(const WeldedMesh& mesh) const;
  const std::vector<std::uint32_t>& triangles_of(const PosedMesh::Piece& piece);

  std::vector<bool> in_part_;  // by node
  Figure figure_;
  std::vector<std::size_t> points_;
  bool is_whole_figure_ = false;
  const Part* faulty_part_ = nullptr;
  std::set<std::array<float, 3>> faulty_vertices_;
  std::map<const Part*, std::vector<std::uint32_t>> triangles_;
};

/// Follows what one finding points at through its clip.
class Marker {
 public:
  Marker(const ClipRun& run, const Finding& finding, const Pose& worst_pose);

  Mark mark(Frame& frame, const StageView& stage);
  /// Adds where the part is in the second pose, which is of the same rig.
  void compare(Frame& frame, Snapshot& second, const StageView& stage, Mark& mark);

 private:
  const Rig& rig_;
  NodeId node_;
  ScaleSource cause_;
  bool is_length_;
  std::optional<std::array<int, 2>> skewed_pair_;
  std::optional<PartOutliner> part_;
  bool is_outlined_ = false;
};

}  // namespace riglint
