#include "repair/repairs/repairs.hpp"

#include "measure/clip_run.hpp"
#include "measure/keys_off_rest.hpp"
#include "measure/scale_sources.hpp"

namespace riglint {

bool has_keyed_scale(const RigFacts& facts, NodeId node) {
  return std::ranges::any_of(facts.scale_tracks(node),
                             [&](const Track* track) { return leaves_rest(facts.rig(), *track); });
}

Allowance wherever_scaled_by(const RepairInput& input, ScaleSource source) {
  Allowance allowance;
  allowance.moves_rest_pose = is_off_rest(input.rig, Player(input.rig, nullptr).pose(0), source);
  for (std::size_t clip = 0; clip < input.rig.clips.size(); ++clip) {
    const ClipRun run(input.facts, clip, input.settings.fps, input.pool);
    if (std::ranges::binary_search(run.scale_sources(), source)) allowance.clips.push_back(clip);
  }
  return allowance;
}

}  // namespace riglint
