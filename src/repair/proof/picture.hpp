// Holds one repair to the bounds that it claimed, on its own cutout: in every clip, in the clips of other
// files, and in the mixes that a game makes of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repair/footprint.hpp"
#include "repair/outcome.hpp"
#include "repair/proof/cut_pair.hpp"

namespace riglint {

/// As a share of the height, a move that is only the rounding of 32-bit keys and vertices.
constexpr double still_share = 1e-5;

/// Clips for this skeleton that lie in other files.
struct ClipsElsewhere {
  UneditedClips unedited;
  std::vector<std::string> files;  // one for each of those
};

struct PictureTerms {
  const Proposal& proposal;
  const Footprint& footprint;
  const IslandList& islands;
  const ClipsElsewhere& elsewhere;
  std::optional<double> fps;
};

struct PictureVerdict {
  std::optional<std::string> objection;  // a clause for the user
  /// Where all that is wrong is a contact that has left the floor: the same repair, with it put back.
  std::optional<Proposal> replanted;
  Movement moved;
  std::vector<AttachmentMove> attachments;  // farthest first
};

PictureVerdict judge_picture(const RigChange& change, const PictureTerms& terms, ThreadPool& pool);

/// How far the vertices of some islands move, at rest and in these clips.
Movement movement_on(const RigChange& change, const IslandList& islands, const KeptIndices& clips,
                     std::optional<double> fps, ThreadPool& pool);

}  // namespace riglint
