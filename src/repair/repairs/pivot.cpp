// A scale about the wrong pivot is the right scale plus a shift, so position keys on the cause can take the
// shift back, and no joint has to move at rest. They do so on every frame: a pivot is wrong in mid-air too,
// and keys on the contact frames alone would make the figure jump. A deformer has a pivot of its own, which
// is simply moved.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <memory>
#include <utility>

#include "checks/anchor/anchor_finding.hpp"
#include "measure/anchors.hpp"
#include "measure/floor.hpp"
#include "measure/scale_sources.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "repair/repairs/scenes.hpp"
#include "simulate/steps.hpp"

namespace riglint {
namespace {

/// The move in the world that puts the contact right.
using ShiftAt = std::function<Vec3(double time_s)>;

/// Keys one node's position in one clip, to keep the anchors of one kind that it carries.
class PositionKeyer {
 public:
  PositionKeyer(const ClipRun& run, EditKinds kinds, const Finding& finding, NodeId node, Anchor::Kind kind)
      : run_(run),
        ramps_steps_(kinds.ramps_steps()),
        node_(node),
        all_anchors_(find_anchors(run)),
        frame_(run),
        played_(run.snapshot()),
        unscaled_(run.snapshot()) {
    const auto is_kept = [&](const Anchor& anchor) {
      if (anchor.of != nullptr) return std::ranges::count(anchor.of->sources, finding.cause_id) > 0;
      // One shift can keep only one pin.
      return kind == Anchor::Kind::floor ? is_within(run.rig, anchor.point.node, node)
                                         : anchor.point.node == finding.node_id;
    };
    for (const std::unique_ptr<Anchor>& anchor : all_anchors_) {
      if (anchor->kind == kind && is_kept(*anchor)) anchors_.push_back(anchor.get());
    }
  }

  /// Best first.
  void add_proposals(std::vector<Proposal>& proposals) {
    if (anchors_.empty()) return;
    if (!is_compensated()) {
      proposals.push_back(keys_for([&](double time_s) { return back_to_rest_scale(time_s); }));
    }
    for (const bool plants : {false, true}) {
      if (plants && anchors_.front()->of == nullptr) break;
      const Curve gaps = closing_shifts(plants);
      proposals.push_back(keys_for([&](double time_s) {
        Vec3 shift{0.0};
        evaluate(gaps, time_s, {&shift.x, 3});
        return shift;
      }));
    }
  }

 private:
  /// Whether position keys already answer the scale, in part. Going back to rest scale would answer it twice.
  bool is_compensated() {
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      frame_.seek(index);
      for (Anchor* anchor : anchors_) {
        if (!frame_.is_scaled() || !anchor->holds_on(frame_)) continue;
        const Anchor::Gap gap = anchor->gap(frame_);
        const double unscaled_gap =
            glm::length(held_part(anchor->place(frame_, frame_.at_rest_scale()) - gap.home));
        if (unscaled_gap > std::abs(gap.offset) + touching_share * anchor->height) return true;
      }
    }
    return false;
  }

  /// What is on a floor may slide.
  [[nodiscard]] Vec3 held_part(const Vec3& way) const {
    return anchors_.front()->is_on_a_floor() ? run_.rig.up * glm::dot(way, run_.rig.up) : way;
  }

  Vec3 lowest_place(Snapshot& posed) {
    Vec3 lowest = anchors_.front()->place(frame_, posed);
    for (Anchor* anchor : anchors_) {
      const Vec3 place = anchor->place(frame_, posed);
      if (glm::dot(place - lowest, run_.rig.up) < 0) lowest = place;
    }
    return lowest;
  }

  Vec3 back_to_rest_scale(double time_s) {
    const Timeline& timeline = run_.timeline;
    const double index = std::round((time_s - timeline.time_s(0)) * timeline.fps());
    frame_.seek(static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(timeline.size() - 1))));
    played_.take(time_s, run_.smears_and({}));
    unscaled_.take(time_s, run_.rest_scale());
    return held_part(lowest_place(unscaled_) - lowest_place(played_));
  }

  /// Closes the widest gap on each frame in contact, and fades out by the next frame with no scale.
  /// A walk may hover a little by itself, which under a squash looks like more of the same fault. With
  /// `plants` that is closed too, by no more than the scale's own gap, so that it fades with the scale.
  Curve closing_shifts(bool plants) {
    Curve shifts{.width = 3};
    const std::vector<Step> steps = find_steps(*run_.clip);
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      frame_.seek(index);
      bool is_known = !frame_.is_scaled();
      Vec3 shift{0.0};
      for (Anchor* anchor : anchors_) {
        if (!anchor->holds_on(frame_)) continue;
        is_known = true;
        const Anchor::Gap gap = anchor->gap(frame_);
        Vec3 way = gap.home - gap.at;
        if (plants) {
          const double hover = glm::dot(gap.home, run_.rig.up) - anchor->of->figure->floor_level;
          way -= run_.rig.up * std::clamp(hover, std::min(gap.offset, 0.0), std::max(gap.offset, 0.0));
        }
        if (glm::length(way) > glm::length(shift)) shift = way;
      }
      if (!is_known) continue;
      // A gap that opens in one step is closed in one.
      const auto step = std::ranges::lower_bound(steps, frame_.time_s() - key_rounding_s, {}, &Step::after_s);
      if (!shifts.segments.empty() && step != steps.end() && step->after_s <= frame_.time_s()) {
        shifts.segments.back() = Interpolation::step;
      }
      shifts.segments.push_back(Interpolation::linear);
      shifts.times_s.push_back(frame_.time_s());
      shifts.values.insert(shifts.values.end(), {shift.x, shift.y, shift.z});
    }
    return shifts.times_s.empty() ? constant_curve({0, 0, 0}) : shifts;
  }

  Proposal keys_for(const ShiftAt& shift_at) {
    const Rig& rig = run_.rig;
    const ClipKeys keys(rig, run_.clip);
    const Samples samples = keys.samples_of_all();
    std::vector<Vec3> positions;
    for (const double time_s : samples.times_s()) {
      positions.push_back(keys.at(node_, time_s).translation +
                          in_parent_space(rig, run_.player.pose(time_s), node_, shift_at(time_s)));
    }
    const double tolerance = position_tolerance(run_.facts, Player(rig, nullptr).pose(0), node_);
    Track track = samples.track(Property::translation, node_, positions, tolerance, rig.dimensions);
    const bool is_ramped = ramps_steps_ && !track.curve.segments.empty();

    const std::size_t clip = run_.clip_index.value_or(0);
    Proposal proposal{.edits = {track_edit(rig, clip, std::move(track), "key", rig.nodes[node_].name)},
                      .allowance = {.clips = {clip}, .planted = declared_contact_share}};
    proposal.summary = proposal.edits.front().text + ", to keep the contact in place";
    for (const Track* scale : keys.tracks(node_, Property::scale)) {
      if (is_ramped && scale->curve.interpolation == Interpolation::step) {
        proposal.edits.push_back(track_edit(rig, clip, *scale, "match the steps of", rig.nodes[node_].name));
      }
    }
    return proposal;
  }

  const ClipRun& run_;
  bool ramps_steps_;
  NodeId node_;
  std::vector<std::unique_ptr<Anchor>> all_anchors_;  // the lowest vertex points to the declared ones
  std::vector<Anchor*> anchors_;
  Frame frame_;
  Snapshot played_;
  Snapshot unscaled_;
};

bool carries_figure(const RigFacts& facts, NodeId top) {
  const Figure* figure = facts.figures().of(top);
  return figure != nullptr &&
         std::ranges::all_of(figure->nodes, [&](NodeId node) { return is_within(facts.rig(), node, top); });
}

Proposals move_deformer_pivot(const RepairInput& input, const ClipRun& run, const Finding& finding,
                              const Vec3& way) {
  const std::uint32_t index = finding.cause_id.index;
  const Deformer& deformer = input.rig.deformers[index];
  NodePoint pivot = deformer.pivot;
  if (deformer.contact) {
    pivot = *deformer.contact;
  } else if (pivot.node == no_id) {
    pivot.offset += way;
  } else {
    const double time_s = run.timeline.time_s(run.timeline.index_of(finding.worst_frame));
    const Affine world_from_node = run.player.pose(time_s, run.rest_scale()).nodes[pivot.node].world;
    pivot.offset += inverse(world_from_node).value_or(Affine{}).linear * way;
  }
  const std::string text = fmt::format("move the pivot of {} to the contact", deformer.name);
  return std::vector<Proposal>{
      {text, {{SetDeformerPivot{index, pivot}, text}}, wherever_scaled_by(input, finding.cause_id)}};
}

}  // namespace

Proposals repair_pivot(const RepairInput& input, const FindingGroup& group) {
  constexpr Anchor::Kind strictest_first[] = {Anchor::Kind::deformer, Anchor::Kind::pinned,
                                              Anchor::Kind::floor, Anchor::Kind::inferred};
  const RigFacts& facts = input.facts;
  std::vector<Proposal> proposals;
  for (const Anchor::Kind kind : strictest_first) {
    const auto finding = std::ranges::find(group, anchor_kind_name(kind), &Finding::kind);
    if (finding == group.end()) continue;
    const ClipRun run(facts, finding->clip_index, input.settings.fps, input.pool);
    if (const Remedy* remedy = remedy_of(*finding, Remedy::Kind::move_deformer_pivot)) {
      return move_deformer_pivot(input, run, *finding, remedy->amount.value_or(Vec3{0.0}));
    }
    const NodeId node = scaled_node(facts, finding->cause_id);
    if (node == no_id) continue;
    if (finding->cause_id.type == ScaleSource::Type::morph && !carries_figure(facts, node)) {
      return Declined{
          fmt::format("the shape key {} has no one node that could be moved to suit it", finding->cause)};
    }
    if (input.rig.is_engine_scene()) {
      std::ranges::move(scene_pivot_proposals(input, run, *finding), std::back_inserter(proposals));
    }
    // A point on a ball that rolls says nothing once it has left the floor; the lowest vertex then does.
    const std::size_t known = proposals.size();
    PositionKeyer(run, input.kinds, *finding, node, kind).add_proposals(proposals);
    if (kind == Anchor::Kind::floor && proposals.size() > known) {
      PositionKeyer(run, input.kinds, *finding, node, Anchor::Kind::inferred).add_proposals(proposals);
    }
  }
  if (proposals.empty()) {
    return Declined{fmt::format("moving {} would not move the contact", group.front().cause)};
  }
  return proposals;
}

}  // namespace riglint
