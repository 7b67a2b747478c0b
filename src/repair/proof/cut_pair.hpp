// What one repair can reach, before it and after, side by side. Every distance between the two is a share of
// the height of the figure that it is measured on, so that a tall neighbour hides nothing.
#pragma once

#include <string>
#include <vector>

#include "measure/displacement.hpp"
#include "repair/correspondence.hpp"
#include "repair/partition.hpp"

namespace riglint {

/// One rig, as it read before some edits and after. Threads can share one.
struct RigChange {
  RigChange(const Partition& before_edits, const RigFacts& after_edits);

  const Partition& before;
  const RigFacts& after;
  Correspondence same;
  std::vector<ClipCutter> new_cutters;
};

/// Clips of other files that the edits leave as they are, bound to each version.
struct UneditedClips {
  std::vector<ClipCutter> before;
  std::vector<ClipCutter> after;
};

struct CutPair {
  /// The change must keep every node and part.
  CutPair(const RigChange& change, const IslandList& islands, const KeptIndices& clips,
          const UneditedClips& unedited = {});

  Cutout before;
  Cutout after;
  std::vector<NodeId> new_node_of;
  /// By figure of `before`.
  std::vector<std::vector<PartMatch>> matches;
  std::vector<PartList> new_parts;
  std::vector<double> heights;  // for a shadow or the like, that of the figure that it hangs from
  /// By node: takes the axes of the world, each as long as an attachment reaches, into its space at rest.
  std::vector<Mat3> reaches;
};

/// The largest of some distances.
struct Farthest {
  double share_of_height = 0;
  std::string name;  // of the node or the contact
  int frame = 0;

  void offer(double share, std::string_view its_name, int its_frame) {
    if (share > share_of_height) *this = {share, std::string(its_name), its_frame};
  }
};

/// How far any number of poses are apart.
struct PoseGaps {
  Farthest vertices;  // with no mesh, the attachments stand in
  Farthest joints;
  Farthest sockets;
  /// By node: how far something that the game hangs on it would move.
  std::vector<double> attachments;
  std::string switched_part;  // one that only one of the two draws
  bool is_finite = true;

  struct OfOnePose {
    double vertices = 0;
    double attachments = 0;
  };
  OfOnePose add(const CutPair& pair, Snapshot& before, Snapshot& after, int frame);
};

}  // namespace riglint
