#include "simulate/stages.hpp"

#include <cmath>

#include "simulate/deformers.hpp"
#include "simulate/hierarchy.hpp"
#include "simulate/keys.hpp"
#include "simulate/springs.hpp"

#if RIGLINT_SPINE
#include "simulate/constraints/constraints.hpp"
#endif

namespace riglint {
namespace {

/// A mirror is not a squash, so a flipped character stays flipped.
Vec3 held_scale(const Vec3& keyed, Vec3 rest) {
  for (int axis = 0; axis < 3; ++axis) {
    if (keyed[axis] != 0) rest[axis] = std::copysign(rest[axis], keyed[axis]);
  }
  return rest;
}

}  // namespace

void run_stages(const Moment& moment, Pose& out) {
  const Rig& rig = moment.rig;
  set_rest_values(rig, out.values);
  if (moment.clip != nullptr) apply_keys(rig, *moment.clip, moment.time_s, out.values);
  out.nodes.resize(rig.nodes.size());
  out.shear = moment.rules.shear;
  out.passes.clear();
  out.deformers.assign(rig.deformers.size(), {});
  const Channels* const held_at = moment.frozen.values();
  for (const ParameterId weight : moment.frozen.morphs()) {
    out.values.parameters[weight] =
        held_at != nullptr ? held_at->parameters[weight] : rig.parameters[weight].rest;
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const ScaleSource own_keys{ScaleSource::Type::node, id};
    out.nodes[id].scaled_by = own_keys;
    Transform& own = out.values.nodes[id];
    if (moment.rules.drops_scale_keys(id)) own.scale = rig.nodes[id].rest_scale();
    if (moment.rules.drops_position_keys(id)) own.translation = rig.nodes[id].rest.translation;
    if (!moment.frozen.holds_nothing() && moment.frozen.holds(own_keys)) {
      own.scale =
          held_scale(own.scale, held_at != nullptr ? held_at->nodes[id].scale : rig.nodes[id].rest_scale());
    }
    if (moment.rules.compensates_static_scale && own.inherit == Inherit::skip_parent &&
        rig.nodes[id].parent != no_id) {
      own.scale /= compensated_size(rig.nodes[rig.nodes[id].parent]);
    }
    own.inherit = moment.rules.inherit(own.inherit);
  }
  place_all_nodes(rig, out);
  apply_node_deformers(moment, out);
#if RIGLINT_SPINE
  apply_constraints(rig, moment.frozen, out);
#endif
  if (out.shear == ShearRule::squared) {
    for (NodePose& placed : out.nodes) placed.world.linear = squared_axes(placed.world.linear);
  }
  apply_springs(moment, out);
  apply_world_passes(moment, out);
}

}  // namespace riglint
