#include "measure/anchors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/floor.hpp"
#include "measure/scale_sources.hpp"
#include "measure/standing.hpp"
#include "simulate/code_squash.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

// Where nobody has declared a contact, a figure's lowest vertex stands in for one. Its level at rest scale,
// frame by frame, is the path that the animator keyed. The figure is in contact where that path comes to the
// floor and stays or turns back. A path that only passes through, or only leaves, makes no contact.

/// A level that changes by less than this share of the height in a second is staying.
constexpr double staying_share_per_s = 0.1;
/// A landing that is keyed down by hand dips by what its squash lifts: at most half the height.
constexpr double deepest_dip_share = 0.5;

/// A dip answers a scale only if the scale lifts the foot by at least this share of it. What is left of the
/// dip is then no more than the scale moves.
constexpr double least_answered_share = 0.5;
/// A squash that has turned with its ball may push down where it was keyed to lift. From this share of the
/// dip, the two are one fault.
constexpr double least_deepened_share = 0.25;

class LowestVertexAnchor final : public Anchor {
 public:
  LowestVertexAnchor(const ClipRun& run, const ScaledFigure& scaled, std::vector<Anchor*> declared,
                     std::shared_ptr<Frame> lookahead)
      : Anchor(run, Kind::inferred),
        declared_(std::move(declared)),
        floor_low_(floor_band(*scaled.figure).low),
        floor_high_(floor_band(*scaled.figure).high),
        feet_(run.timeline.size()),
        lookahead_(std::move(lookahead)) {
    name = "lowest point";
    of = &scaled;
    height = scaled.figure->height;
  }

  bool holds_on(Frame& frame) override {
    if (std::ranges::any_of(declared_, [&](Anchor* anchor) { return anchor->holds_on(frame); })) return false;
    const std::size_t index = frame.index();
    if (!is_near_floor(foot_on(frame).level)) return false;
    return rests_at(index) || leads_to_rest(index, -1) || leads_to_rest(index, 1);
  }

  Vec3 place(Frame& frame, Snapshot& posed) override {
    return run_.rig.up * level_of(posed, *foot_on(frame).parts);
  }

  Vec3 mark(Frame& frame) override { return lowest_vertex(frame.unsmeared(), *foot_on(frame).parts); }

 private:
  /// One frame at rest scale.
  struct Foot {
    const PartList* parts = nullptr;  // those that count; null until it is measured
    double level = 0;                 // NaN where nothing is drawn
    std::optional<bool> answers_scale;
  };

  /// Scale is to blame only for a gap that it makes: the part of its own move that leads away from the floor.
  /// Keys that answer the scale are part of the squash, and are judged with it.
  Vec3 home(Frame& frame, const Vec3& at) override {
    const double level = glm::dot(at, run_.rig.up);
    const double keyed_level = foot_on(frame).level;
    const double by_scale = level - keyed_level;
    if (level < floor_low_ && answers_scale(frame.index())) return at + run_.rig.up * (floor_low_ - level);
    // Position keys may aim at either level, the figure's own floor or the ground.
    const double gap = level - of->figure->floor_level;
    const bool is_keyed_to_a_floor =
        std::abs(level - of->figure->ground_level) <= touching_share * height &&
        std::abs(keyed_level - of->figure->floor_level) > touching_share * height;
    if (gap * by_scale <= 0 || is_keyed_to_a_floor) return at;
    return at - run_.rig.up * (std::abs(by_scale) < std::abs(gap) ? by_scale : gap);
  }

  [[nodiscard]] double level_of(Snapshot& posed, const PartList& parts) const {
    const Box box = posed.bounds(parts);
    return box.empty() ? std::nan("") : box.bottom(run_.rig.up);
  }

  [[nodiscard]] bool is_near_floor(double level) const {
    const double dip_share = of->figure->is_sunk ? touching_share : deepest_dip_share;
    return level >= floor_low_ - dip_share * height && level <= floor_high_ + landing_reach_share * height;
  }

  /// Still legs under a squashed body count. Still parts go only where the scaled ones stand by themselves.
  [[nodiscard]] Foot measure(Snapshot& at_rest_scale) const {
    if (!of->scaled_parts.empty()) {
      const double level = level_of(at_rest_scale, of->scaled_parts);
      if (level <= floor_high_ + touching_share * height && is_near_floor(level)) {
        return {&of->scaled_parts, level};
      }
    }
    return {&of->figure->parts, level_of(at_rest_scale, of->figure->parts)};
  }

  const Foot& foot_on(Frame& frame) {
    Foot& foot = feet_[frame.index()];
    if (foot.parts == nullptr) foot = measure(frame.at_rest_scale());
    return foot;
  }

  /// NaN outside the clip.
  double level_at(std::size_t index) {
    if (index >= feet_.size()) return std::nan("");
    if (feet_[index].parts != nullptr) return feet_[index].level;
    lookahead_->seek(index);
    return foot_on(*lookahead_).level;
  }

  /// Whether keys take the figure below the floor here in a dip that comes and goes with the scale, as a
  /// landing that is keyed down by hand does. A figure that lies there, or falls, is there whatever its
  /// scale.
  bool answers_scale(std::size_t index) {
    const auto is_in_dip = [&](std::size_t i) { return floor_low_ - level_at(i) > touching_share * height; };
    if (!is_in_dip(index)) return false;
    if (const std::optional<bool> known = feet_[index].answers_scale) return *known;
    std::size_t first = index;
    std::size_t last = index;
    while (is_in_dip(first - 1)) --first;
    while (is_in_dip(last + 1)) ++last;
    bool answers = last - first + 1 < feet_.size();
    for (std::size_t i = first; i <= last && answers; ++i) {
      lookahead_->seek(i);
      const double by_scale = level_of(lookahead_->unsmeared(), *feet_[i].parts) - feet_[i].level;
      const double share = by_scale / (floor_low_ - feet_[i].level);
      answers = share >= least_answered_share || -share >= least_deepened_share;
    }
    for (std::size_t i = first; i <= last; ++i) feet_[i].answers_scale = answers;
    return answers;
  }

  /// Whether the path stays on this frame, or turns back up.
  bool rests_at(std::size_t index) {
    const std::size_t last = feet_.size() - 1;
    const double level = level_at(index);
    const double still = staying_share_per_s * height / run_.timeline.fps();
    const double before = level_at(index - 1) - level;
    if (last == 0 || std::abs(before) <= still) return true;
    const double after = level_at(index + 1) - level;
    if (std::abs(after) <= still || (before > 0 && after > 0)) return true;
    // A clip may end as it lands, and a bounce that repeats starts there too.
    const double touching = touching_share * height;
    if (index == last) return before > 0 && std::abs(level - of->figure->floor_level) <= touching;
    return index == 0 && after > 0 && std::abs(level_at(last) - level) <= touching;
  }

  /// Whether the path, going this way in time, comes to rest without rising off the floor.
  bool leads_to_rest(std::size_t index, int step) {
    double highest = level_at(index);
    for (index += step; is_near_floor(level_at(index)); index += step) {
      const double level = level_at(index);
      if (rests_at(index)) {
        return highest <= std::max(level, of->figure->floor_level) + touching_share * height;
      }
      highest = std::max(highest, level);
    }
    return false;
  }

  std::vector<Anchor*> declared_;
  double floor_low_;  // the figure's own floor and the rig's, in order
  double floor_high_;
  std::vector<Foot> feet_;  // by frame
  std::shared_ptr<Frame> lookahead_;
};

/// It gives way on any frame on which one of `declared` holds. It looks at other frames through `lookahead`,
/// which all figures share, so that a crowd is posed once for them all.
std::unique_ptr<Anchor> lowest_vertex_anchor(const ClipRun& run, const ScaledFigure& scaled,
                                             std::vector<Anchor*> declared,
                                             std::shared_ptr<Frame> lookahead) {
  return std::make_unique<LowestVertexAnchor>(run, scaled, std::move(declared), std::move(lookahead));
}

/// Code squashes a figure as it lands, so in the rest pose its lowest point is where it stands.
class RestingAnchor final : public Anchor {
 public:
  RestingAnchor(const ClipRun& run, const ScaledFigure& scaled) : Anchor(run, Kind::inferred) {
    name = "lowest point";
    of = &scaled;
    height = scaled.figure->height;
  }

  bool holds_on(Frame& frame) override { return !frame.played().bounds(of->figure->parts).empty(); }

  Vec3 place(Frame& /*frame*/, Snapshot& posed) override {
    return run_.rig.up * posed.bounds(of->figure->parts).bottom(run_.rig.up);
  }

  Vec3 mark(Frame& frame) override { return lowest_vertex(frame.played(), of->figure->parts); }

 private:
  Vec3 home(Frame& frame, const Vec3& /*at*/) override { return place(frame, frame.at_rest_scale()); }
};

std::vector<std::unique_ptr<Anchor>> resting_anchors(const ClipRun& run) {
  std::vector<std::unique_ptr<Anchor>> anchors;
  const auto is_by_code = [&](ScaleSource source) { return is_code_squash(run.rig, source); };
  if (std::ranges::none_of(run.scale_sources(), is_by_code)) return anchors;
  for (const ScaledFigure& scaled : run.scaled_figures()) {
    if (scaled.figure->is_scenery || std::ranges::none_of(scaled.sources, is_by_code)) continue;
    anchors.push_back(std::make_unique<RestingAnchor>(run, scaled));
  }
  return anchors;
}

/// A point that a node carries, and that the clip's resizing shapes move with the surface.
class PointAnchor : public Anchor {
 public:
  PointAnchor(const ClipRun& run, Kind anchor_kind, const NodePoint& carried) : Anchor(run, anchor_kind) {
    point = carried;
    height = height_at(run.facts, point.node);
    for (const ScaleSource source : run.scale_sources()) {
      const ResizingShape* shape = shape_of(run.facts, source);
      if (shape != nullptr) shifts_.emplace_back(source.index, shift_per_weight(run.facts, *shape, point));
    }
  }

  Vec3 place(Frame& /*frame*/, Snapshot& posed) override { return place_in(posed.pose()); }

 protected:
  [[nodiscard]] Vec3 place_in(const Pose& pose) const {
    NodePoint shaped = point;
    for (const auto& [parameter, shift] : shifts_) {
      shaped.offset += (pose.values.parameters[parameter] - run_.rig.parameters[parameter].rest) * shift;
    }
    return pose.drawn(shaped);
  }

 private:
  std::vector<std::pair<ParameterId, Vec3>> shifts_;
};

/// It should be where it is without that deformer.
class DeformerAnchor final : public PointAnchor {
 public:
  DeformerAnchor(const ClipRun& run, std::uint32_t index, const NodePoint& declared)
      : PointAnchor(run, Kind::deformer, declared),
        without_(run.smears_and({{ScaleSource::Type::deformer, index}})) {
    deformer = index;
    name = point.node == no_id ? "its contact" : run.rig.nodes[point.node].name;
  }

  /// A stretch in mid-air moves every point but its pivot, and has no footing to keep.
  bool holds_on(Frame& frame) override {
    return !frame.is_scaled() || !run_.rig.deformers[deformer].follows_motion() ||
           frame.pose().deformers[deformer].landing_speed > 0 ||
           is_on_floor(run_.facts, point.node, home(frame, {}));
  }

 private:
  Vec3 home(Frame& frame, const Vec3& /*at*/) override {
    run_.player.pose(frame.time_s(), without_, pose_);
    return place_in(pose_);
  }

  FrozenScales without_;
  Pose pose_;
};

class DeclaredAnchor : public PointAnchor {
 public:
  DeclaredAnchor(const ClipRun& run, Kind anchor_kind, const Contact& declared)
      : PointAnchor(run, anchor_kind, declared.point), first_index_(run.timeline.size(), no_id) {
    name = declared.name;
    is_promised = !declared.frames.empty();
    for (std::uint32_t i = 0; i < first_index_.size(); ++i) {
      constexpr double rounding_frames = 1e-3;
      const double authored = run.timeline.frame(i) / run.timeline.fps() * run.clip->fps;
      const auto has_frame = [&](const FrameRange& range) {
        return authored >= range.first - rounding_frames && authored <= range.last + rounding_frames;
      };
      if (is_promised && std::ranges::none_of(declared.frames, has_frame)) continue;
      first_index_[i] = i > 0 ? std::min(i, first_index_[i - 1]) : 0;
    }
  }

  bool holds_on(Frame& frame) override { return first_index_[frame.index()] != no_id; }

 protected:
  /// By frame: where its present contact began, or none where it is not declared.
  std::vector<std::uint32_t> first_index_;
};

/// A scene has no ground of its own, so there a contact that rests at its figure's feet marks the floor.
double floor_of_contact(const ClipRun& run, const NodePoint& point) {
  if (has_one_ground(run.rig)) return ground_at(run.facts, point.node);
  const double level =
      glm::dot(Player(run.rig, nullptr).pose(0, FrozenScales::everything()).drawn(point), run.rig.up);
  const Figure* figure = run.facts.figures().of(point.node);
  const bool is_at_feet =
      figure == nullptr || std::abs(level - figure->floor_level) <= standing_share * figure->height;
  return is_at_feet ? level : figure->floor_level;
}

/// It should keep the floor's height, and may slide or roll.
class FloorAnchor final : public DeclaredAnchor {
 public:
  FloorAnchor(const ClipRun& run, const Contact& declared)
      : DeclaredAnchor(run, Kind::floor, declared), floor_level_(floor_of_contact(run, point)) {}

  bool holds_on(Frame& frame) override {
    if (is_promised) return DeclaredAnchor::holds_on(frame);
    const double level = glm::dot(place(frame, frame.at_rest_scale()), run_.rig.up);
    return std::abs(level - floor_level_) <= touching_share * height;
  }

 private:
  Vec3 home(Frame& frame, const Vec3& at) override {
    const Rig& rig = run_.rig;
    const double gap = glm::dot(at, rig.up) - floor_level_;
    if (is_promised) return at - rig.up * gap;
    // Near the floor is all that we know, so a gap that is there at rest scale too does not count.
    const double by_scale = glm::dot(at - place(frame, frame.at_rest_scale()), rig.up);
    return at - rig.up * (std::abs(by_scale) < std::abs(gap) ? by_scale : gap);
  }

  double floor_level_;
};

/// It should stay where its contact began.
class PinnedAnchor final : public DeclaredAnchor {
 public:
  PinnedAnchor(const ClipRun& run, const Contact& declared)
      : DeclaredAnchor(run, Kind::pinned, declared),
        in_rest_pose_(Player(run.rig, nullptr).pose(0, FrozenScales::everything()).drawn(point)) {}

 private:
  /// Riggers often scale about the centre and key the position to keep the point in place, which is no fault.
  /// In a clip that starts stretched, those keys have moved the start too, and only the rest pose tells the
  /// place. With no frames declared, keys may also carry the pin about.
  Vec3 home(Frame& frame, const Vec3& at) override {
    if (const std::uint32_t first = first_index_[frame.index()]; first != began_index_) {
      began_index_ = first;
      began_ = place_in(run_.player.pose(run_.timeline.time_s(first), run_.rest_scale()));
    }
    const Vec3 carried = is_promised ? began_ : place(frame, frame.at_rest_scale());
    return std::ranges::min(std::array{carried, began_, in_rest_pose_}, {},
                            [&](const Vec3& each) { return glm::distance(at, each); });
  }

  Vec3 in_rest_pose_;
  Vec3 began_{0.0};
  std::uint32_t began_index_ = no_id;
};

/// A deformer's contact guards only against that deformer, so any other scale still needs the floor.
bool has_unguarded_scale(const Rig& rig, const ScaledFigure& scaled) {
  return std::ranges::any_of(scaled.sources, [&](ScaleSource source) {
    return source.type != ScaleSource::Type::deformer || !rig.deformers[source.index].contact;
  });
}

}  // namespace

Anchor::Gap Anchor::gap(Frame& frame) {
  const Vec3 at = place(frame, frame.unsmeared());
  const Vec3 should_be = home(frame, at);
  const double length = glm::distance(at, should_be);
  return {at, should_be, glm::dot(at - should_be, run_.rig.up) < -length / 2 ? -length : length};
}

Vec3 lowest_vertex(Snapshot& shown, const PartList& parts) {
  const Vec3& up = shown.facts().rig().up;
  const PosedMesh& posed = shown.mesh(parts);
  std::optional<Vec3> lowest;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (std::size_t v = 0; v < piece.mesh->vertex_count; ++v) {
      const Vec3 vertex = posed.point(piece, v);
      const bool is_lower = lowest ? glm::dot(vertex - *lowest, up) < 0 : is_finite(vertex);
      if (is_lower && !shown.is_hidden(piece, v)) lowest = vertex;
    }
  }
  return lowest.value_or(posed.origin());
}

bool reaches_into(std::span<const FrameRange> ranges, const Clip& clip) {
  return ranges.empty() || std::ranges::any_of(ranges, [&](const FrameRange& range) {
           return range.last > clip.start_s * clip.fps - 1 && range.first < clip.end_s * clip.fps + 1;
         });
}

bool holds_in(const Contact& contact, const Clip& clip) {
  return reaches_into(contact.frames, clip) &&
         (contact.clips.empty() || any_name_matches(contact.clips, clip.name));
}

std::vector<std::unique_ptr<Anchor>> find_anchors(const ClipRun& run) {
  const Rig& rig = run.rig;
  if (run.clip == nullptr) return resting_anchors(run);
  std::vector<std::unique_ptr<Anchor>> anchors;
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (const auto& contact = rig.deformers[i].contact) {
      anchors.push_back(std::make_unique<DeformerAnchor>(run, i, *contact));
    }
  }
  std::vector<Anchor*> declared;
  for (std::uint32_t i = 0; i < rig.contacts.size(); ++i) {
    const Contact& contact = rig.contacts[i];
    if (!holds_in(contact, *run.clip)) continue;
    if (contact.kind == Contact::Kind::pinned) {
      anchors.push_back(std::make_unique<PinnedAnchor>(run, contact));
    } else {
      anchors.push_back(std::make_unique<FloorAnchor>(run, contact));
    }
    anchors.back()->contact = i;
    declared.push_back(anchors.back().get());
  }
  const auto lookahead = std::make_shared<Frame>(run);
  for (const ScaledFigure& scaled : run.scaled_figures()) {
    std::vector<Anchor*> own = declared;
    std::erase_if(own, [&](const Anchor* anchor) {
      const Figure* figure = run.facts.figures().of(anchor->point.node);
      return figure != nullptr && figure != scaled.figure;
    });
    // A point on a ball rolls off the floor while the ball stays on it. A pin, or frames, leave nothing open.
    const bool is_settled = std::ranges::any_of(own, [](const Anchor* anchor) {
      return anchor->kind == Anchor::Kind::pinned || anchor->is_promised;
    });
    if (is_settled || !may_touch_floor(rig, *scaled.figure, *run.clip) || !has_unguarded_scale(rig, scaled)) {
      continue;
    }
    anchors.push_back(scaled.figure->stands_on_collider
                          ? standing_anchor(run, scaled, std::move(own))
                          : lowest_vertex_anchor(run, scaled, std::move(own), lookahead));
  }
  return anchors;
}

}  // namespace riglint
