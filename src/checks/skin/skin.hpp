// A fault of a skin is in the mesh and not in any clip, so its finding belongs to the rest pose. Each is
// ruled out from the mesh's own numbers first: a sound rig is never posed for this check.
#pragma once

#include <span>
#include <vector>

#include "checks/check.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// A point that several nodes carry, each by its weight.
using CarriedPoint = std::vector<std::pair<NodePoint, double>>;

Vec3 place_of(const CarriedPoint& point, const Pose& pose);

/// What the rules for skins share.
class SkinRun {
 public:
  SkinRun(const RigRun& of, const Limits& set) : run(of), rig(of.facts.rig()), limits(set) {}

  const RigRun& run;
  const Rig& rig;
  const Limits& limits;

  [[nodiscard]] const Mesh& mesh_of(std::uint32_t part) const { return rig.meshes[rig.parts[part].mesh]; }
  [[nodiscard]] const Pose& rest_pose() const;
  /// Of the part's figure.
  [[nodiscard]] double height_of(std::uint32_t part) const;
  /// A vertex as it is skinned, shape keys aside; or else the place `at` in its mesh, with its weights.
  [[nodiscard]] CarriedPoint carried(std::uint32_t part, std::uint32_t vertex,
                                     std::optional<Vec3> at = {}) const;
  /// A warning that points at these vertices. Its cause is the part's node, unless another is given.
  [[nodiscard]] Finding finding(std::string_view kind, std::uint32_t part,
                                std::span<const std::uint32_t> vertices, NodeId cause = no_id) const;

 private:
  Lazy<Pose> rest_pose_;
};

std::span<const Influence> influences_at(const Mesh& mesh, std::uint32_t vertex);

/// "1 vertex of Body", "4 vertices of Body".
std::string vertices_text(std::size_t count, const Part& part);

/// Each takes the parts that have a skin.
void find_unweighted(const SkinRun& skins, const PartList& parts, std::vector<Finding>& findings);
void find_inside_out(const SkinRun& skins, const PartList& parts, std::vector<Finding>& findings);

}  // namespace riglint
