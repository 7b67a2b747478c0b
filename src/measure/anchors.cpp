#include "measure/anchors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/floor.hpp"
#include "measure/lowest_vertex.hpp"
#include "measure/scale_sources.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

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

  Held without_;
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

/// It should keep the floor's height, and may slide or roll.
class FloorAnchor final : public DeclaredAnchor {
 public:
  FloorAnchor(const ClipRun& run, const Contact& declared) : DeclaredAnchor(run, Kind::floor, declared) {}

  bool holds_on(Frame& frame) override {
    return is_promised ? DeclaredAnchor::holds_on(frame)
                       : is_on_floor(run_.facts, point.node, place(frame, frame.at_rest_scale()));
  }

 private:
  Vec3 home(Frame& frame, const Vec3& at) override {
    const Rig& rig = run_.rig;
    const double gap = glm::dot(at, rig.up) - ground_at(run_.facts, point.node);
    if (is_promised) return at - rig.up * gap;
    // Near the floor is all that we know, so a gap that is there at rest scale too does not count.
    const double by_scale = glm::dot(at - place(frame, frame.at_rest_scale()), rig.up);
    return at - rig.up * (std::abs(by_scale) < std::abs(gap) ? by_scale : gap);
  }
};

/// It should stay where its contact began.
class PinnedAnchor final : public DeclaredAnchor {
 public:
  PinnedAnchor(const ClipRun& run, const Contact& declared)
      : DeclaredAnchor(run, Kind::pinned, declared),
        in_rest_pose_(Player(run.rig, nullptr).pose(0, Held::everything()).drawn(point)) {}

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
  std::vector<std::unique_ptr<Anchor>> anchors;
  if (run.clip == nullptr) return anchors;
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
    if (!scaled.figure->is_scenery && !is_settled && has_unguarded_scale(rig, scaled)) {
      anchors.push_back(lowest_vertex_anchor(run, scaled, std::move(own), lookahead));
    }
  }
  return anchors;
}

}  // namespace riglint
