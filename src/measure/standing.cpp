#include "measure/standing.hpp"

#include <algorithm>
#include <cmath>

#include "measure/colliders.hpp"
#include "measure/floor.hpp"
#include "measure/scene_rules.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Keys that answer a squash take the feet down, at rest scale, by at most this share of the height.
constexpr double deepest_answer_share = 0.5;
/// A bouncy ease passes through rest scale on its way. Only a longer stay there ends a spawn.
constexpr double settling_s = 0.25;

/// By node: whether it is named a shadow, and is not switched off. Its picture may be one that was not read.
std::vector<bool> find_shadows(const RigFacts& facts, RestBounds& bounds) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_shadow(rig.nodes.size());
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    is_shadow[id] =
        !rig.nodes[id].body && ascii_lower(rig.nodes[id].name).find("shadow") != std::string::npos;
  }
  std::map<NodeId, PartList> pictures;
  for (const std::uint32_t part : facts.drawn_parts()) {
    if (is_shadow[rig.parts[part].node]) pictures[rig.parts[part].node].push_back(part);
  }
  for (const auto& [node, parts] : pictures) is_shadow[node] = bounds.shows(parts);
  return is_shadow;
}

/// The game keeps the body on the ground for the whole clip, so the feet should stay on the floor, or else
/// where position keys put them. Scale on a collider moves the whole body too.
class StandingAnchor final : public Anchor {
 public:
  StandingAnchor(const ClipRun& run, const ScaledFigure& scaled, std::vector<Anchor*> declared)
      : Anchor(run, Kind::inferred),
        rules_(*scene_rules(run.rig)),
        figure_(*scaled.figure),
        declared_(std::move(declared)),
        band_(floor_band(figure_)),
        collider_level_(figure_.collider_level) {
    name = "lowest point";
    of = &scaled;
    height = figure_.height;
    least_gap = run.rig.dimensions == 2 ? rules_.least_gap_2d : 0;
    play();
  }

  bool holds_on(Frame& frame) override {
    if (std::ranges::any_of(declared_, [&](Anchor* anchor) { return anchor->holds_on(frame); })) return false;
    const Moment& now = moments_[frame.index()];
    if (!now.is_there || now.keyed_feet < band_.low - deepest_answer_share * height) return false;
    // In a hop there is no footing to keep, but there is still a floor to keep out of.
    return now.keyed_feet <= highest_footing_ || now.feet + now.body_rise < band_.low;
  }

  Vec3 place(Frame& frame, Snapshot& posed) override {
    double level = feet_in(posed);
    // The body moves only as far as this pose has the scale that moved it.
    const Moment& now = moments_[frame.index()];
    const double share = (bottom_in(posed) - now.keyed_bottom) / (now.bottom - now.keyed_bottom);
    if (std::isfinite(share)) level += std::clamp(share, 0.0, 1.0) * now.body_rise;
    return run_.rig.up * level;
  }

  Vec3 mark(Frame& frame) override { return lowest_vertex(frame.unsmeared(), figure_.parts); }

 private:
  /// Levels on one frame: as it plays, and by its other keys at rest scale.
  struct Moment {
    double feet;
    double keyed_feet;
    double bottom;  // of the colliders
    double keyed_bottom;
    bool is_scaled;
    bool is_flat;   // or not drawn at all
    bool is_there;  // it is drawn, and is neither coming nor going
    double body_rise = 0;
  };

  Vec3 home(Frame& frame, const Vec3& at) override {
    const double level = glm::dot(at, run_.rig.up);
    const double keyed = moments_[frame.index()].keyed_feet;
    return at +
           run_.rig.up * (std::clamp(level, std::min(band_.low, keyed), std::max(band_.high, keyed)) - level);
  }

  [[nodiscard]] double feet_in(Snapshot& posed) const {
    const Box box = posed.bounds(figure_.parts);
    return box.empty() ? std::nan("") : box.bottom(run_.rig.up);
  }

  [[nodiscard]] double bottom_in(const Snapshot& posed) const {
    return collider_bottom(run_.rig, posed.pose(), figure_.collider_nodes);
  }

  void play() {
    Frame frame(run_);
    double lowest_keyed = HUGE_VAL;
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      frame.seek(index);
      Snapshot& played = frame.unsmeared();
      const Box box = played.bounds(figure_.parts);
      Snapshot& keyed = frame.at_rest_scale();
      moments_.push_back({feet_in(played), feet_in(keyed), bottom_in(played), bottom_in(keyed),
                          frame.is_scaled(), box.empty() || is_popping(box.extent(run_.rig.up), height),
                          !box.empty()});
      if (!moments_.back().is_flat) lowest_keyed = std::min(lowest_keyed, moments_.back().keyed_feet);
    }
    follow_placed_body();
    leave_out_spawn(moments_.begin(), moments_.end());
    leave_out_spawn(moments_.rbegin(), moments_.rend());
    // A whole clip may be drawn a little higher than the rest pose. Any more, and it hovers.
    const bool hovers = lowest_keyed > band_.high + rules_.standing_share * height;
    highest_footing_ = std::max(band_.high, hovers ? band_.high : lowest_keyed) + rules_.hop_share * height;
    move_body();
  }

  /// Keys on a body replace its stored position. Where they never bring it there, its floor is where they put
  /// it, as seen on frames on which they cannot be answering a squash.
  void follow_placed_body() {
    double lowest = HUGE_VAL;
    for (const Moment& now : moments_) {
      const double rise = now.keyed_bottom - collider_level_;
      if (std::abs(rise) <= rules_.hop_share * height) return;
      if (!now.is_scaled || std::abs(rise) > deepest_answer_share * height) lowest = std::min(lowest, rise);
    }
    if (!std::isfinite(lowest)) return;
    band_ = {band_.low + lowest, band_.high + lowest};
    collider_level_ += lowest;
  }

  /// A figure that unfolds from a line has no footing until its scale settles. Backwards, that is how it
  /// goes.
  template <class Iterator>
  void leave_out_spawn(Iterator now, Iterator end) const {
    while (now != end && !now->is_there) ++now;
    if (now == end || !now->is_flat) return;
    for (int at_rest = 0; now != end && at_rest < settling_s * run_.timeline.fps(); ++now) {
      at_rest = now->is_scaled ? 0 : at_rest + 1;
      now->is_there = false;
    }
  }

  /// It falls from rest where its colliders leave the floor, and is pushed out at once where they enter it.
  void move_body() {
    const double gravity = run_.rig.nodes[figure_.body].body.value_or(PhysicsBody{}).gravity;
    double rise = 0;
    double speed = 0;
    for (std::size_t index = 0; index < moments_.size(); ++index) {
      Moment& now = moments_[index];
      // Only what scale does counts, and position keys may have made up for that.
      const double by_scale = now.bottom - now.keyed_bottom;
      const double gap =
          std::clamp(now.bottom - collider_level_, std::min(by_scale, 0.0), std::max(by_scale, 0.0));
      const double step_s = index == 0 ? 0 : run_.timeline.time_s(index) - run_.timeline.time_s(index - 1);
      speed -= gravity * step_s;
      rise += speed * step_s;
      if (rise <= -gap) {
        rise = -gap;
        speed = 0;
      }
      now.body_rise = rise;
    }
  }

  const SceneRules& rules_;
  const Figure& figure_;
  std::vector<Anchor*> declared_;
  FloorBand band_;
  double collider_level_;
  double highest_footing_ = 0;  // feet that are keyed above it are in the air
  std::vector<Moment> moments_;
};

}  // namespace

SceneBodies::SceneBodies(const RigFacts& facts, RestBounds& bounds) : rig_(facts.rig()), bounds_(bounds) {
  const std::vector<bool> is_shadow = find_shadows(facts, bounds);
  std::vector<NodeId> body_of(rig_.nodes.size(), no_id);
  for (NodeId id = 0; id < rig_.nodes.size(); ++id) {
    const Node& node = rig_.nodes[id];
    body_of[id] = node.body ? id : node.parent == no_id ? no_id : body_of[node.parent];
    if (body_of[id] == no_id) continue;
    if (!node.colliders.empty()) bodies_[body_of[id]].collider_nodes.push_back(id);
    if (is_shadow[id]) bodies_[body_of[id]].has_shadow = true;
  }
  std::erase_if(bodies_, [](const auto& entry) { return entry.second.collider_nodes.empty(); });
  for (auto& entry : bodies_) {
    entry.second.bottom = collider_bottom(rig_, bounds.pose(), entry.second.collider_nodes);
  }
}

bool SceneBodies::hangs_below(NodeId body, std::uint32_t part) {
  const auto found = bodies_.find(body);
  if (found == bodies_.end() || !scene_rules(rig_)->drops_parts_below) return false;
  const Box box = bounds_.of({part});
  return !box.empty() && box.bottom(rig_.up) + box.extent(rig_.up) <= found->second.bottom;
}

void SceneBodies::stand(Figure& figure, const Box& box) const {
  figure.has_floor = rig_.states_floor;
  const auto found = bodies_.find(figure.body);
  if (found == bodies_.end()) return;
  const Body& body = found->second;
  figure.collider_nodes = body.collider_nodes;
  figure.collider_level = body.bottom;
  if (rig_.states_floor || box.empty()) return;

  const SceneRules& rules = *scene_rules(rig_);
  const PhysicsBody physics = rig_.nodes[figure.body].body.value_or(PhysicsBody{});
  const bool is_pulled_down = physics.kind != PhysicsBody::Kind::kinematic && physics.gravity > 0;
  const bool is_seen_from_above = rules.shadow_means_top_down && rig_.dimensions == 2 && body.has_shadow;
  const bool ends_at_bottom =
      std::abs(box.bottom(rig_.up) - body.bottom) <= rules.standing_share * box.extent(rig_.up);
  if (!is_pulled_down || is_seen_from_above || !ends_at_bottom) return;
  figure.has_floor = figure.stands_on_collider = true;
  if (rules.floor_is_a_band) figure.ground_level = body.bottom;
}

bool may_touch_floor(const Rig& rig, const Figure& figure, const Clip& clip) {
  return figure.has_floor && !figure.is_scenery &&
         (!figure.stands_on_collider || plays_on_the_ground(*scene_rules(rig), clip));
}

std::unique_ptr<Anchor> standing_anchor(const ClipRun& run, const ScaledFigure& scaled,
                                        std::vector<Anchor*> declared) {
  return std::make_unique<StandingAnchor>(run, scaled, std::move(declared));
}

}  // namespace riglint
