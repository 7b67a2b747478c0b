#include "checks/advice/path.hpp"

#include <algorithm>
#include <cmath>

#include "checks/advice/stretch.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

/// One body in one picture.
struct Bulk {
  Vec3 low{std::numeric_limits<double>::infinity()};
  Vec3 high{-std::numeric_limits<double>::infinity()};
  Vec3 moment{0.0};
  std::optional<double> lowest_contact;

  [[nodiscard]] double height(const Vec3& up) const { return std::abs(glm::dot(high - low, up)); }
  [[nodiscard]] double girth(const Vec3& up) const {
    return glm::length((high - low) * (1.0 - glm::abs(up)));
  }
  [[nodiscard]] double foot(const Vec3& up) const {
    return lowest_contact.value_or(std::min(glm::dot(low, up), glm::dot(high, up)));
  }
};

std::vector<Bulk> measure_bulks(const ClipRun& run, const Bodies& bodies, Sketch& sketch) {
  std::vector<Bulk> bulks(bodies.tops().size());
  bodies.for_each_point(sketch, [&](NodeId node, const Vec3& point) {
    if (bodies.body_of(node) == no_id) return;
    Bulk& bulk = bulks[bodies.body_of(node)];
    bulk.low = glm::min(bulk.low, point);
    bulk.high = glm::max(bulk.high, point);
  });
  for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
    if (bodies.body_of(id) != no_id && bodies.mass(id) > 0) {
      bulks[bodies.body_of(id)].moment += bodies.mass(id) * bodies.centre(sketch.pose(), id);
    }
  }
  for (const Contact& contact : run.rig.contacts) {
    if (contact.kind != Contact::Kind::floor || contact.point.node == no_id ||
        bodies.body_of(contact.point.node) == no_id ||
        (!contact.clips.empty() && !any_name_matches(contact.clips, run.clip->name))) {
      continue;
    }
    const double height = glm::dot(sketch.pose().drawn(contact.point), run.rig.up);
    std::optional<double>& lowest = bulks[bodies.body_of(contact.point.node)].lowest_contact;
    lowest = std::min(lowest.value_or(height), height);
  }
  return bulks;
}

Stance stance_of(const Bulk& played, const Bulk& rest, double mass, const Vec3& up) {
  Stance stance;
  if (!is_finite(played.high - played.low) || !is_finite(rest.high - rest.low)) return stance;
  const double tall = rest.height(up) > 1e-3 * rest.girth(up) ? played.height(up) / rest.height(up) : 1;
  const double wide = rest.girth(up) > 1e-3 * rest.height(up) ? played.girth(up) / rest.girth(up) : 1;
  if (std::max(tall, wide) < vanishing_scale) return stance;
  stance.foot = played.foot(up);
  stance.rest_foot = rest.foot(up);
  stance.centre = played.moment / mass;
  stance.rest_centre = rest.moment / mass;
  stance.stretch = tall / std::clamp(wide, std::clamp(tall, 1e-9, 1.0), std::max(tall, 1.0)) - 1;
  return stance;
}

/// Gives each path's newest stance the source that reshapes most of its body.
void blame_stances(const ClipRun& run, const Bodies& bodies, const StretchBlame& blame,
                   std::vector<Path>& paths) {
  std::vector<double> most(paths.size());
  for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
    const std::uint32_t body = bodies.body_of(id);
    const double weight = bodies.mass(id) * blame.of(id).size;
    if (body == no_id || !(weight > 0) || weight < most[body] * (1 - 1e-4)) continue;
    ScaleSource& cause = paths[body].stances.back().cause;
    if (weight > most[body] * (1 + 1e-4) ||
        source_name(run.rig, blame.of(id).source) < source_name(run.rig, cause)) {
      cause = blame.of(id).source;
      most[body] = weight;
    }
  }
}

/// Unless the file says, a clip loops where it ends as it began, in a squash or in a fall.
bool path_loops(const ClipRun& run, const Path& path) {
  const std::vector<Stance>& all = path.stances;
  if (all.size() < 4 || !run.clip->loops.value_or(true)) return false;
  const bool closes = std::abs(all.front().foot - all.back().foot) <= 0.01 * path.height &&
                      std::abs(all.front().stretch - all.back().stretch) <= 0.01;
  const auto differ = [&](const Stance& a, const Stance& b) {
    return std::abs(a.foot - b.foot) > 0.01 * path.height;
  };
  return closes &&
         (run.clip->loops.has_value() || all.front().stretch < -0.05 ||
          (differ(all[0], all[2]) && differ(all.back(), all[all.size() - 3]) && all[2].foot < all[0].foot));
}

void lay_out(const ClipRun& run, Path& path) {
  path.end = path.stances.size();
  if (!path_loops(run, path)) return;
  const std::size_t lap = path.stances.size() - 1;
  path.stances.resize(3 * lap);
  for (std::size_t i = lap; i < 3 * lap; ++i) path.stances[i] = path.stances[i - lap];
  path.begin = lap;
  path.end = 2 * lap;
}

}  // namespace

std::vector<Path> trace_paths(const ClipRun& run, const Drawings& drawings, const Bodies& bodies) {
  std::vector<Path> paths(bodies.tops().size());
  std::vector<std::vector<double>> heights(paths.size());
  const bool is_scaled = !run.scale_sources().empty();
  const Vec3& up = run.rig.up;
  Sketch sketch(run);
  StretchBlame blame;
  for (std::size_t i = 0; i < drawings.size() && !paths.empty(); ++i) {
    sketch.take(drawings.time_s(i), run.rest_scale());
    const std::vector<Bulk> rest = measure_bulks(run, bodies, sketch);
    if (is_scaled) sketch.take(drawings.time_s(i), Held::nothing());
    const std::vector<Bulk> played = is_scaled ? measure_bulks(run, bodies, sketch) : rest;
    for (std::size_t body = 0; body < paths.size(); ++body) {
      const NodeId top = paths[body].top = bodies.tops()[body];
      Stance& stance =
          paths[body].stances.emplace_back(stance_of(played[body], rest[body], bodies.mass_under(top), up));
      stance.cause = {ScaleSource::Type::node, top};
      stance.frames = drawings.frames(i);
      // Something flat, such as a coin, is measured against its width.
      if (stance.is_shown()) {
        heights[body].push_back(std::max(rest[body].height(up), rest[body].girth(up) / 4));
      }
    }
    if (!is_scaled) continue;
    blame.find(run, sketch.pose());
    blame_stances(run, bodies, blame, paths);
  }
  for (std::size_t body = 0; body < paths.size(); ++body) {
    std::ranges::sort(heights[body]);
    if (!heights[body].empty()) paths[body].height = heights[body][heights[body].size() / 2];
    lay_out(run, paths[body]);
  }
  return paths;
}

}  // namespace riglint
