#include "measure/lowest_vertex.hpp"

#include <algorithm>
#include <cmath>

#include "measure/floor.hpp"

namespace riglint {
namespace {

/// A level that changes by less than this share of the height in a second is staying.
constexpr double staying_share_per_s = 0.1;
/// A landing that is keyed down by hand dips by what its squash lifts: at most half the height.
constexpr double deepest_dip_share = 0.5;

class LowestVertexAnchor final : public Anchor {
 public:
  LowestVertexAnchor(const ClipRun& run, const ScaledFigure& scaled, std::vector<Anchor*> declared,
                     std::shared_ptr<Frame> lookahead)
      : Anchor(run, Kind::inferred),
        declared_(std::move(declared)),
        floor_low_(std::min(scaled.figure->floor_level, scaled.figure->ground_level)),
        floor_high_(std::max(scaled.figure->floor_level, scaled.figure->ground_level)),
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

  Vec3 mark(Frame& frame) override {
    const PartList& parts = *foot_on(frame).parts;
    Snapshot& shown = frame.unsmeared();
    const PosedMesh& posed = shown.mesh(parts);
    std::optional<Vec3> lowest;
    for (const PosedMesh::Piece& piece : posed.pieces()) {
      for (std::size_t v = 0; v < piece.mesh->vertex_count; ++v) {
        const Vec3 vertex = posed.point(piece, v);
        const bool is_lower = lowest ? glm::dot(vertex - *lowest, run_.rig.up) < 0 : is_finite(vertex);
        if (is_lower && !shown.is_hidden(piece, v)) lowest = vertex;
      }
    }
    return lowest.value_or(posed.origin());
  }

 private:
  /// One frame at rest scale.
  struct Foot {
    const PartList* parts = nullptr;  // those that count; null until it is measured
    double level = 0;                 // NaN where nothing is drawn
  };

  /// Scale is to blame only for a gap that it makes: the part of its own move that leads away from the floor.

  Vec3 home(Frame& frame, const Vec3& at) override {
    const double level = glm::dot(at, run_.rig.up);
    const double keyed_level = foot_on(frame).level;
    const double by_scale = level - keyed_level;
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

}  // namespace

std::unique_ptr<Anchor> lowest_vertex_anchor(const ClipRun& run, const ScaledFigure& scaled,
                                             std::vector<Anchor*> declared,
                                             std::shared_ptr<Frame> lookahead) {
  return std::make_unique<LowestVertexAnchor>(run, scaled, std::move(declared), std::move(lookahead));
}

}  // namespace riglint
