// People edit a scene's few keys by hand, so a repair there should read as theirs would: a moved origin, or
// one position key for each scale key. It must also suit the game, which moves bodies and mixes clips.
#pragma once

#include <optional>
#include <vector>

#include "measure/clip_run.hpp"
#include "repair/propose.hpp"

namespace riglint {

/// For feet that a node's scale moves, best first. There may be none.
std::vector<Proposal> scene_pivot_proposals(const RepairInput& input, const ClipRun& run,
                                            const Finding& finding);

/// Leaves out the proposals that would break the game, and gives the others the keys that undo their new
/// tracks.
Proposals fitted_to_scene(const RepairInput& input, std::vector<Proposal> proposals);

/// Gives a value to a clip that has no track for it, and would not play it at rest: in the clip, or in RESET.
void add_missing_key(const RepairInput& input, std::size_t clip, NodeId node, Property property,
                     std::vector<Edit>& edits);

}  // namespace riglint
