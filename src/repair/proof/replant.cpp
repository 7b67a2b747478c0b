#include "repair/proof/replant.hpp"

#include <algorithm>
#include <cmath>

#include "repair/repairs/clip_keys.hpp"

namespace riglint {
namespace {

/// Past this share of the height, the whole figure would be seen to bob.
constexpr double most_replanted_share = 0.03;

/// The nearest node at or above `top` that moves all of a figure.
NodeId carrier_of(const Rig& rig, const Figure& figure, NodeId top) {
  for (; top != no_id; top = rig.nodes[top].parent) {
    const std::vector<bool> is_under = nodes_within(rig, top);
    if (std::ranges::all_of(figure.nodes, [&](NodeId node) -> bool { return is_under[node]; })) break;
  }
  return top;
}

class Replanter {
 public:
  Replanter(const CutPair& pair, const Figure& figure, NodeId carrier, bool by_contacts)
      : pair_(pair), rig_(pair.before.rig()), figure_(figure), carrier_(carrier), by_contacts_(by_contacts) {}

  [[nodiscard]] double farthest_share() const { return farthest_ / figure_.height; }

  Edit move_at_rest() {
    return {SetRest{carrier_, positions(std::nullopt, {0.0}).front()}, "move " + name() + " at rest"};
  }

  Edit key_in(std::size_t clip) {
    const Samples samples = ClipKeys(rig_, &rig_.clips[clip]).samples_of_all();
    const double tolerance =
        position_tolerance(pair_.before.facts(), Player(rig_, nullptr).pose(0), carrier_);
    return track_edit(
        rig_, clip,
        samples.track(Property::translation, carrier_, positions(clip, samples.times_s()), tolerance), "key",
        name());
  }

 private:
  [[nodiscard]] const std::string& name() const { return rig_.nodes[carrier_].name; }

  std::vector<Vec3> positions(std::optional<std::size_t> clip, const std::vector<double>& times_s) {
    const Player old_player(rig_, clip ? &rig_.clips[*clip] : nullptr);
    const Player new_player(pair_.after.rig(), clip ? &pair_.after.rig().clips[*clip] : nullptr);
    Snapshot before(pair_.before.facts(), old_player);
    Snapshot after(pair_.after.facts(), new_player);
    const ClipKeys keys(rig_, old_player.clip());
    std::vector<Vec3> moved;
    for (const double time_s : times_s) {
      before.take(time_s, FrozenScales::nothing());
      after.take(time_s, FrozenScales::nothing());
      const double rise = rise_between(before, after);
      if (std::isfinite(rise)) farthest_ = std::max(farthest_, std::abs(rise));
      moved.push_back(keys.at(carrier_, time_s).translation +
                      in_parent_space(rig_, before.pose(), carrier_, -rise * rig_.up));
    }
    return moved;
  }

  /// Not finite where nothing is drawn.
  double rise_between(Snapshot& before, Snapshot& after) const {
    const Figures& figures = pair_.before.facts().figures();
    if (!by_contacts_) {
      const Box was = before.bounds(figure_.parts);
      const Box now = after.bounds(pair_.new_parts[static_cast<std::size_t>(&figure_ - figures.all.data())]);
      return was.empty() || now.empty() ? std::nan("") : now.bottom(rig_.up) - was.bottom(rig_.up);
    }
    double was = HUGE_VAL;
    double now = HUGE_VAL;
    for (const Contact& contact : rig_.contacts) {
      const NodePoint& point = contact.point;
      if (figures.of(point.node) != &figure_) continue;
      was = std::min(was, glm::dot(before.pose().drawn(point), rig_.up));
      now =
          std::min(now, glm::dot(after.pose().drawn({pair_.new_node_of[point.node], point.offset}), rig_.up));
    }
    return now - was;
  }

  const CutPair& pair_;
  const Rig& rig_;
  const Figure& figure_;
  NodeId carrier_;
  bool by_contacts_;
  double farthest_ = 0;
};

}  // namespace

std::optional<Proposal> replanted(const CutPair& pair, Proposal proposal, const Lifts& lifts) {
  const Rig& rig = pair.before.rig();
  const NodeId top = pair.before.kept().nodes.in_cut(std::exchange(proposal.replants_from, no_id));
  const Figure* figure = pair.before.facts().figures().of(top);
  const NodeId carrier = figure != nullptr ? carrier_of(rig, *figure, top) : no_id;
  if (carrier == no_id) return std::nullopt;

  Replanter replanter(pair, *figure, carrier, lifts.of_declared_contacts);
  std::vector<Edit> edits;
  if (lifts.at_rest) edits.push_back(replanter.move_at_rest());
  const Renumbering to_whole = pair.before.to_whole();
  for (std::uint32_t clip = 0; clip < pair.before.clips().size(); ++clip) {
    const ClipKeys keys(rig, &rig.clips[clip]);
    if (lifts.at_rest || std::ranges::count(lifts.clips, clip) > 0) {
      edits.push_back(replanter.key_in(clip));
    } else if (keys.has(top, Property::scale) && !keys.has(carrier, Property::translation)) {
      // It used to undo all that the squash did.
      add_rest_key(rig, clip, rest_track(Property::translation, carrier, rig.nodes[carrier].rest),
                   rig.nodes[carrier].name, edits);
    }
  }
  if (replanter.farthest_share() > most_replanted_share) return std::nullopt;
  for (Edit& edit : edits) {
    renumber(edit, to_whole);
    proposal.edits.push_back(std::move(edit));
  }
  proposal.allowance.joints += replanter.farthest_share();
  proposal.summary += ", and move " + rig.nodes[carrier].name + " to keep the footing";
  return proposal;
}

}  // namespace riglint
