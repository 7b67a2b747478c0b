#include "checks/engine/engine_cause.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "measure/find_cause.hpp"

namespace riglint {
namespace {

struct Suspect {
  EngineCause cause;
  Vec3 harmless_scale;
};

/// The same mean size on every axis that the rig has.
Vec3 evened(const Rig& rig, const Vec3& scale) {
  const Vec3 size = glm::abs(scale);
  if (rig.dimensions == 3) return Vec3{(size.x + size.y + size.z) / 3};
  return {Vec2{(size.x + size.y) / 2}, size.z};
}

class EngineBlamer {
 public:
  EngineBlamer(const ClipRun& run, const PoseRules& rules, double time_s, const Pose& played)
      : run_(run), rules_(rules), time_s_(time_s), played_(played), gap_(run, rules), trial_(run.snapshot()) {
    for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
      if (!run.facts.moves_geometry(id)) continue;
      if (const std::optional<Suspect> suspect = suspect_at(id)) add(*suspect);
    }
  }

  EngineCause blame(const Displacement& whole) {
    std::vector<ScaleSource> all;
    all.reserve(suspects_.size());
    for (const auto& entry : suspects_) all.push_back(entry.first);
    const NodeId sheared = sheared_by_itself(whole.node);
    if (all.empty() || (sheared != no_id && gap_without(all) > whole.share_of_height / 2)) {
      const NodeId node = sheared != no_id ? sheared : whole.node;
      return {{ScaleSource::Type::node, node}, node, EngineFault::drops_own_shear};
    }
    const ScaleSource cause = most_to_blame(all, [&](const std::vector<ScaleSource>& group) {
      std::vector<ScaleSource> others;
      std::ranges::set_difference(all, group, std::back_inserter(others));
      return gap_without(others) - gap_without(group);
    });
    return suspects_.at(cause).cause;
  }

 private:
  [[nodiscard]] std::optional<Suspect> suspect_at(NodeId id) const {
    const Vec3& scale = played_.values.nodes[id].scale;
    const Vec3& rest_scale = run_.rig.nodes[id].rest_scale();
    const auto suspect = [&](EngineFault fault, const Vec3& harmless) {
      return Suspect{{played_.nodes[id].scaled_by, id, fault}, harmless};
    };
    if (rules_.drops_scale_keys(id) &&
        (is_off_rest(scale, rest_scale) || signs(scale) != signs(rest_scale))) {
      return Suspect{{{ScaleSource::Type::node, id}, id, EngineFault::drops_keys}, rest_scale};
    }
    const bool is_kept_from_a_child = std::ranges::any_of(run_.facts.children(id), [&](NodeId child) {
      return played_.values.nodes[child].inherit == Inherit::skip_parent;
    });
    if (!rules_.honours_scale_compensate && is_kept_from_a_child && is_off_rest(scale, Vec3{1.0})) {
      return suspect(EngineFault::inherits, Vec3{1.0});
    }
    const Vec3 even = evened(run_.rig, scale);
    if (!is_off_rest(scale, even) || run_.facts.branches(id) == 0) return std::nullopt;
    return suspect(rules_.shear == ShearRule::per_axis  ? EngineFault::composes_per_axis
                   : rules_.shear == ShearRule::squared ? EngineFault::squares
                                                        : EngineFault::inherits,
                   even);
  }

  /// Under a deformer, the node's own keys are suspect too.
  void add(Suspect suspect) {
    suspects_.emplace(suspect.cause.source, suspect);
    suspect.cause.source = {ScaleSource::Type::node, suspect.cause.scaled};
    suspects_.emplace(suspect.cause.source, suspect);
  }

  /// The nearest node, from this one up, that has shear of its own.
  [[nodiscard]] NodeId sheared_by_itself(NodeId id) const {
    if (rules_.shear == ShearRule::kept) return no_id;
    while (id != no_id && !run_.rig.nodes[id].baked_axes && played_.values.nodes[id].skew_deg == Vec2{0.0}) {
      id = run_.rig.nodes[id].parent;
    }
    return id;
  }

  double gap_without(std::vector<ScaleSource> harmless) {
    Channels values = played_.values;
    for (const ScaleSource source : harmless) {
      if (source.type != ScaleSource::Type::node) continue;
      values.nodes[source.index].scale = suspects_.at(source).harmless_scale;
    }
    for (NodeId id = 0; id < values.nodes.size(); ++id) {
      const ScaleSource own_keys{ScaleSource::Type::node, id};
      if (run_.as_played().holds(own_keys)) harmless.push_back(own_keys);
    }
    const Held held = Held::as_in(values, std::move(harmless));
    trial_.take(time_s_, held);
    return gap_.from(trial_, time_s_, held).share_of_height;
  }

  const ClipRun& run_;
  const PoseRules& rules_;
  double time_s_;
  const Pose& played_;
  EngineGap gap_;
  Snapshot trial_;
  std::map<ScaleSource, Suspect> suspects_;
};

}  // namespace

EngineCause find_engine_cause(const ClipRun& run, const PoseRules& rules, double time_s, const Pose& played,
                              const Displacement& gap) {
  return EngineBlamer(run, rules, time_s, played).blame(gap);
}

}  // namespace riglint
