#include "measure/snapshot.hpp"

namespace riglint {

void Snapshot::take(double time_s, const FrozenScales& held) {
  player_.pose(time_s, held, pose_);
  forget();
}

void Snapshot::take(const Pose& pose) {
  pose_ = pose;
  forget();
}

void Snapshot::forget() {
  all_.is_current = some_.is_current = false;
  hides_any_.reset();
}

Snapshot::Skinned& Snapshot::skinned(const PartList& parts) {
  const bool is_all = parts.size() == facts_.drawn_parts().size();
  Skinned& cached = is_all ? all_ : some_;
  if (!cached.is_current || (!is_all && cached.parts != parts)) {
    cached.mesh.skin(facts_.surface(), pose_, parts, opacity_);
    cached.is_current = true;
    if (!is_all) cached.parts = parts;
    cached.areas.reset();
    cached.bounds.reset();
  }
  return cached;
}

const ViewAreas& Snapshot::areas(const PartList& parts) {
  Skinned& cached = skinned(parts);
  if (!cached.areas) cached.areas = silhouette_.areas(cached.mesh);
  return *cached.areas;
}

bool Snapshot::hides_any() {
  if (!hides_any_) hides_any_ = facts_.find_hidden(pose_, hidden_);
  return *hides_any_;
}

bool Snapshot::is_hidden(const PosedMesh::Piece& piece, std::size_t vertex) {
  if (!hides_any()) return false;
  double share = 0;
  for_each_influence(*piece.part, *piece.mesh, vertex,
                     [&](NodeId node, double weight) { share += weight * hidden_[node]; });
  return share > 0.5;
}

Box Snapshot::bounds(const PartList& parts) {
  Skinned& cached = skinned(parts);
  const PosedMesh& posed = cached.mesh;
  if (posed.empty()) return {};
  if (!hides_any()) return {posed.low(), posed.high()};
  if (cached.bounds) return *cached.bounds;
  Box& box = cached.bounds.emplace();
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (std::size_t v = 0; v < piece.mesh->vertex_count; ++v) {
      const Vec3 point = posed.point(piece, v);
      if (!std::isnan(point.x) && !is_hidden(piece, v)) box.add({point, point});
    }
  }
  return box;
}

}  // namespace riglint
