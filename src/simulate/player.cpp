#include "simulate/player.hpp"

#include "simulate/deformers.hpp"
#include "simulate/hierarchy.hpp"
#include "simulate/keys.hpp"

#if RIGLINT_SPINE
#include "simulate/constraints/constraints.hpp"
#endif

namespace riglint {

Player::Player(const Rig& rig, const Clip* clip) : rig_(rig), clip_(clip) {}

void Player::pose(double time_s, const Held& held, Pose& out) const {
  set_rest_values(rig_, out.values);
  if (clip_ != nullptr) apply_keys(rig_, *clip_, time_s, out.values);
  out.nodes.resize(rig_.nodes.size());
  out.passes.clear();
  out.deformers.assign(rig_.deformers.size(), {});
  for (NodeId id = 0; id < rig_.nodes.size(); ++id) {
    const ScaleSource own_keys{ScaleSource::Type::node, id};
    out.nodes[id].scaled_by = own_keys;
    if (!held.holds_nothing() && held.holds(own_keys))
      out.values.nodes[id].scale = rig_.nodes[id].rest_scale();
  }
  place_all_nodes(rig_, out);
  apply_node_deformers(rig_, held, out);
#if RIGLINT_SPINE
  apply_constraints(rig_, held, out);
#endif
  apply_world_passes(rig_, held, out);
}

Pose Player::pose(double time_s, const Held& held) const {
  Pose out;
  pose(time_s, held, out);
  return out;
}

}  // namespace riglint
