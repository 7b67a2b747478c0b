#include "repair/proof/survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/anchors.hpp"
#include "measure/floor.hpp"
#include "simulate/steps.hpp"

namespace riglint {
namespace {

/// As a game at 120 frames a second draws a clip made at 30.
constexpr double moments_per_frame = 4;
constexpr double most_moments_per_frame = 120;
/// A change to a move of up to this share of its length is a change of pose, and no pop.
constexpr double unnoticed_share_of_move = 0.25;

/// Watches what stands on the floor or is pinned: each declared contact, and each figure's lowest vertex.
class Footing {
 public:
  Footing(const CutPair& pair, const ClipRun& run)
      : pair_(pair), run_(run), frame_(run), anchors_(find_anchors(run)) {
    std::erase_if(anchors_, [](const auto& anchor) { return anchor->point.node == no_id; });
    for (const auto& anchor : anchors_) feet_.push_back({anchor.get(), 0, anchor->height});
    const std::vector<Figure>& figures = run.facts.figures().all;
    for (std::size_t i = 0; i < figures.size(); ++i) {
      if (figures[i].has_floor && !figures[i].is_scenery) feet_.push_back({nullptr, i, figures[i].height});
    }
  }

  void look_on_frame(std::size_t index, Snapshot& before, Snapshot& after, Survey& out) {
    frame_.seek(index);
    for (Foot& foot : feet_) {
      foot.previous = std::exchange(foot.latest, std::nullopt);
      if (foot.anchor != nullptr && !foot.anchor->holds_on(frame_)) continue;
      const Vec3 home = foot.anchor != nullptr
                            ? foot.anchor->gap(frame_).home
                            : run_.rig.up * run_.facts.figures().all[foot.figure].floor_level;
      const auto [old_gap, new_gap] = gaps_of(foot, before, after, home, home);
      const bool stood = foot.anchor != nullptr || old_gap <= touching_share;
      if (stood || new_gap <= touching_share) foot.latest = {home, new_gap};
      if (old_gap <= touching_share && new_gap > touching_share &&
          gaps_of(foot, frame_.at_rest_scale(), after, home, home).first <= touching_share) {
        out.unplanted.offer(new_gap - old_gap, name_of(foot), frame_.number());
      }
      if (!stood || !(new_gap - old_gap > out.lifted.share_of_height)) continue;
      out.lifted.offer(new_gap - old_gap, name_of(foot), frame_.number());
      out.lifts_declared_contact = foot.anchor != nullptr;
    }
  }

  /// Between the last two frames that were looked at.
  void look_between(Snapshot& before, Snapshot& after, int frame, Survey& out) {
    for (const Foot& foot : feet_) {
      if (!foot.previous || !foot.latest) continue;
      const auto [old_gap, new_gap] = gaps_of(foot, before, after, foot.previous->home, foot.latest->home);
      out.strayed.offer(new_gap - std::max({old_gap, foot.previous->new_gap, foot.latest->new_gap}),
                        name_of(foot), frame);
    }
  }

 private:
  struct Stance {
    Vec3 home;
    double new_gap;
  };
  struct Foot {
    Anchor* anchor;  // null for a figure's lowest vertex
    std::size_t figure;
    double height;
    std::optional<Stance> previous;  // none where it was not in contact
    std::optional<Stance> latest;
  };

  static std::string_view name_of(const Foot& foot) {
    return foot.anchor != nullptr ? std::string_view(foot.anchor->name) : "the lowest vertex";
  }

  /// In each version, how far it is from the way between two homes. NaN where nothing is drawn.
  std::pair<double, double> gaps_of(const Foot& foot, Snapshot& before, Snapshot& after, const Vec3& from,
                                    const Vec3& to) {
    const Vec3& up = run_.rig.up;
    const auto held = [&](const Vec3& way) {
      return foot.anchor == nullptr || foot.anchor->is_on_a_floor() ? up * glm::dot(way, up) : way;
    };
    const auto gap = [&](const Vec3& at) {
      const Vec3 way = held(to - from);
      const double along = way == Vec3{0.0} ? 0 : glm::dot(at - from, way) / glm::dot(way, way);
      return glm::distance(held(at - from), way * std::clamp(along, 0.0, 1.0)) / foot.height;
    };
    if (foot.anchor == nullptr) {
      const auto lowest = [&](const Box& box) { return up * (box.empty() ? std::nan("") : box.bottom(up)); };
      return {gap(lowest(before.bounds(run_.facts.figures().all[foot.figure].parts))),
              gap(lowest(after.bounds(pair_.new_parts[foot.figure])))};
    }
    const NodePoint& point = foot.anchor->point;
    const Vec3 at = foot.anchor->place(frame_, before);
    const Vec3 move =
        after.pose().drawn({pair_.new_node_of[point.node], point.offset}) - before.pose().drawn(point);
    return {gap(at), gap(at + move)};
  }

  const CutPair& pair_;
  const ClipRun& run_;
  Frame frame_;
  std::vector<std::unique_ptr<Anchor>> anchors_;
  std::vector<Foot> feet_;
};

/// A repair answers scale, so it may change as suddenly as the scale does, as when a one-frame squash is put
/// on the floor. Any more is a pop.
class JumpFinder {
 public:
  JumpFinder(const CutPair& pair, const ClipRun& run, const Player& repaired)
      : pair_(pair),
        run_(run),
        poses_{run.snapshot(),
               run.snapshot(),
               run.snapshot(),
               run.snapshot(),
               Snapshot(pair.after.facts(), repaired),
               Snapshot(pair.after.facts(), repaired)} {}

  void look(const Step& step, int frame, Farthest& jump) {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      poses_[i].take(i % 2 == 0 ? step.before_s : step.after_s,
                     i / 2 == unscaled ? run_.rest_scale() : FrozenScales::nothing());
    }
    for (std::size_t figure = 0; figure < pair_.matches.size(); ++figure) {
      double by_scale = 0;
      double added = 0;
      std::uint32_t worst_part = 0;
      for (const PartMatch& match : pair_.matches[figure]) {
        for_each_move(match, [&](const Vec3& old_move, const Vec3& unscaled_move, const Vec3& new_move) {
          by_scale = std::max(by_scale, glm::distance(old_move, unscaled_move));
          const double more =
              glm::distance(new_move, old_move) - unnoticed_share_of_move * glm::length(old_move);
          if (more <= added || !(glm::length(new_move) > glm::length(old_move))) return;
          added = more;
          worst_part = match.part;
        });
      }
      jump.offer((added - by_scale) / pair_.heights[figure], run_.rig.parts[worst_part].name, frame);
    }
  }

 private:
  /// Each has two poses: before the step, and after.
  enum Version : std::uint8_t { original, unscaled, repaired_version };

  /// Leaves out a part that is swapped in or out.
  template <typename Visit>
  void for_each_move(const PartMatch& match, Visit visit) {
    std::array<const PosedMesh*, 6> meshes{};
    std::array<const PosedMesh::Piece*, 6> pieces{};
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      meshes[i] = &poses_[i].mesh();
      const std::size_t part = i / 2 == repaired_version ? match.in_order_with : match.part;
      const auto found =
          std::ranges::lower_bound(meshes[i]->pieces(), part, {}, &PosedMesh::Piece::part_index);
      if (found == meshes[i]->pieces().end() || found->part_index != part) return;
      pieces[i] = &*found;
    }
    for (std::size_t v = 0; v < pieces[0]->mesh->vertex_count; ++v) {
      const auto move = [&](std::size_t version) {
        return meshes[2 * version + 1]->point(*pieces[2 * version + 1], v) -
               meshes[2 * version]->point(*pieces[2 * version], v);
      };
      visit(move(original), move(unscaled), move(repaired_version));
    }
  }

  const CutPair& pair_;
  const ClipRun& run_;
  std::array<Snapshot, 6> poses_;
};

class Surveyor {
 public:
  Surveyor(const CutPair& pair, std::optional<std::size_t> clip, std::optional<double> fps, ThreadPool& pool)
      : pair_(pair),
        run_(pair.before.facts(), clip, fps, pool),
        repaired_(pair.after.rig(), clip ? &pair.after.rig().clips[*clip] : nullptr),
        before_(run_.snapshot()),
        after_(pair.after.facts(), repaired_) {}

  Survey on_frames() && {
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) look(run_.timeline.time_s(index));
    return std::move(out_);
  }

  Survey finely() && {
    const Timeline& timeline = run_.timeline;
    Footing footing(pair_, run_);
    JumpFinder jumps(pair_, run_, repaired_);
    const auto look_between = [&](double time_s) {
      const double moved = look(time_s);
      footing.look_between(before_, after_, frame_at(time_s), out_);
      return moved;
    };
    // A repair cannot change by more than it moves on the two sides together.
    const auto look_for_jump = [&](const Step& step, double moved_in_all) {
      if (moved_in_all > least_jump_share) jumps.look(step, frame_at(step.after_s), out_.jump);
    };
    const std::vector<Step> steps = steps_of_both();
    auto step = steps.begin();
    double moved = 0;
    for (std::size_t index = 0; index < timeline.size(); ++index) {
      const double moved_before = std::exchange(moved, look(timeline.time_s(index)));
      footing.look_on_frame(index, before_, after_, out_);
      if (index == 0) continue;
      const Step frame{timeline.time_s(index - 1), timeline.time_s(index)};
      look_for_jump(frame, moved_before + moved);
      const int count = static_cast<int>(
          std::clamp(moments_per_frame * run_.clip->fps / timeline.fps(), 1.0, most_moments_per_frame));
      for (int i = 1; i < count; ++i) {
        look_between(std::lerp(frame.before_s, frame.after_s, static_cast<double>(i) / count));
      }
      for (; step != steps.end() && step->after_s <= frame.after_s; ++step) {
        look_for_jump(*step, look_between(step->before_s) + look_between(step->after_s));
      }
    }
    return std::move(out_);
  }

 private:
  [[nodiscard]] int frame_at(double time_s) const {
    return run_.clip == nullptr ? 0 : static_cast<int>(std::lround(time_s * run_.timeline.fps()));
  }

  [[nodiscard]] std::vector<Step> steps_of_both() const {
    if (run_.clip == nullptr) return {};
    std::vector<Step> steps = find_steps(*run_.clip);
    for (const Step& step : find_steps(*repaired_.clip())) steps.push_back(step);
    std::ranges::stable_sort(steps, {}, &Step::after_s);
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
    return steps;
  }

  /// Returns how far the vertices are apart.
  double look(double time_s) {
    before_.take(time_s, run_.as_played());
    after_.take(time_s,
                run_.clip != nullptr ? FrozenScales::nothing() : pair_.after.facts().rest_pose_held());
    const PoseGaps::OfOnePose now = out_.gaps.add(pair_, before_, after_, frame_at(time_s));
    if (now.attachments > out_.peak_share) {
      out_.peak_share = now.attachments;
      out_.peak_s = time_s;
    }
    return now.vertices;
  }

  const CutPair& pair_;
  ClipRun run_;
  Player repaired_;
  Snapshot before_;
  Snapshot after_;
  Survey out_;
};

}  // namespace

Survey survey(const CutPair& pair, std::optional<std::size_t> clip, Sampling sampling,
              std::optional<double> fps, ThreadPool& pool) {
  Surveyor surveyor(pair, clip, fps, pool);
  return sampling == Sampling::fine ? std::move(surveyor).finely() : std::move(surveyor).on_frames();
}

}  // namespace riglint
