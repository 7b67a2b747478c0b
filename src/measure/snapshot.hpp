// A pose is cheap, and its vertices are not. A snapshot skins only the parts that it is asked about.
#pragma once

#include <optional>

#include "measure/box.hpp"
#include "measure/rig_facts.hpp"
#include "simulate/player.hpp"
#include "simulate/silhouette.hpp"

namespace riglint {

/// One pose. Taking another reuses its memory.
class Snapshot {
 public:
  /// The player must outlive it.
  Snapshot(const RigFacts& facts, const Player& player, Opacity opacity = Opacity::visible)
      : facts_(facts), player_(player), opacity_(opacity) {}

  void take(double time_s, const FrozenScales& held);
  /// A pose that no player gives.
  void take(const Pose& pose);

  [[nodiscard]] const RigFacts& facts() const { return facts_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }

  const PosedMesh& mesh() { return mesh(facts_.drawn_parts()); }
  const ViewAreas& areas() { return areas(facts_.drawn_parts()); }
  /// Valid until it is asked about other parts.
  const PosedMesh& mesh(const PartList& parts) { return skinned(parts).mesh; }
  const ViewAreas& areas(const PartList& parts);

  /// Whether a vertex follows, for the most part, nodes that their scale switches off.
  bool is_hidden(const PosedMesh::Piece& piece, std::size_t vertex);
  /// Round the vertices that are not hidden.
  Box bounds(const PartList& parts);

 private:
  struct Skinned {
    bool is_current = false;
    PartList parts;  // left empty for all
    PosedMesh mesh;
    std::optional<ViewAreas> areas;
    std::optional<Box> bounds;
  };

  Skinned& skinned(const PartList& parts);
  void forget();
  bool hides_any();

  const RigFacts& facts_;
  const Player& player_;
  Opacity opacity_;
  Pose pose_;
  Skinned all_;
  Skinned some_;
  Silhouette silhouette_;
  std::optional<bool> hides_any_;
  std::vector<std::uint8_t> hidden_;  // by node
};

}  // namespace riglint
