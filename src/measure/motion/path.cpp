#include "measure/motion/path.hpp"

#include <algorithm>
#include <cmath>

#include "measure/floor.hpp"
#include "measure/loops.hpp"
#include "measure/motion/stretch.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

constexpr double flat_share = 1e-3;  // of its other extent: thinner, a body has no ratio worth taking

/// One body in one drawing.
struct BodyBounds {
  Box box;
  Vec3 moment{0.0};
  std::optional<double> lowest_contact;

  [[nodiscard]] double height(const Vec3& up) const { return box.extent(up); }
  [[nodiscard]] double width(const Vec3& up) const {
    return glm::length(along_floor(box.high - box.low, up));
  }
  [[nodiscard]] double foot(const Vec3& up) const { return lowest_contact.value_or(box.bottom(up)); }
};

std::vector<BodyBounds> measure_bounds(const ClipRun& run, const Bodies& bodies, Snapshot& snapshot) {
  std::vector<BodyBounds> all_bounds(bodies.tops().size());
  bodies.for_each_point(snapshot, [&](NodeId node, const Vec3& point) {
    if (bodies.body_of(node) != no_id) all_bounds[bodies.body_of(node)].box.add({point, point});
  });
  for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
    if (bodies.body_of(id) != no_id && bodies.mass(id) > 0) {
      all_bounds[bodies.body_of(id)].moment += bodies.mass(id) * bodies.centre(snapshot.pose(), id);
    }
  }
  for (const Contact& contact : run.rig.contacts) {
    if (contact.kind != Contact::Kind::floor || contact.point.node == no_id ||
        bodies.body_of(contact.point.node) == no_id ||
        (!contact.clips.empty() && !any_name_matches(contact.clips, run.clip->name))) {
      continue;
    }
    const double height = glm::dot(snapshot.pose().drawn(contact.point), run.rig.up);
    std::optional<double>& lowest = all_bounds[bodies.body_of(contact.point.node)].lowest_contact;
    lowest = std::min(lowest.value_or(height), height);
  }
  return all_bounds;
}

BodySample sample_of(const BodyBounds& played, const BodyBounds& rest, double mass, const Vec3& up) {
  BodySample sample;
  if (!is_finite(played.box.high - played.box.low) || !is_finite(rest.box.high - rest.box.low)) return sample;
  const double tall = rest.height(up) > flat_share * rest.width(up) ? played.height(up) / rest.height(up) : 1;
  const double wide = rest.width(up) > flat_share * rest.height(up) ? played.width(up) / rest.width(up) : 1;
  if (is_popping(std::max(tall, wide))) return sample;
  sample.foot = played.foot(up);
  sample.rest_foot = rest.foot(up);
  sample.centre = played.moment / mass;
  sample.rest_centre = rest.moment / mass;
  sample.stretch = tall / std::clamp(wide, std::clamp(tall, 1e-9, 1.0), std::max(tall, 1.0)) - 1;
  return sample;
}

/// Gives each path's newest sample the source that reshapes most of its body.
void blame_samples(const ClipRun& run, const Bodies& bodies, const StretchBlame& blame,
                   std::vector<BodyPath>& paths) {
  std::vector<double> most(paths.size());
  constexpr double tie_share = 1e-4;  // within it, the name that sorts first wins
  for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
    const std::uint32_t body = bodies.body_of(id);
    const double weight = bodies.mass(id) * blame.of(id).size;
    if (body == no_id || !(weight > 0) || weight < most[body] * (1 - tie_share)) continue;
    ScaleSource& cause = paths[body].samples.back().cause;
    if (weight > most[body] * (1 + tie_share) ||
        source_name(run.rig, blame.of(id).source) < source_name(run.rig, cause)) {
      cause = blame.of(id).source;
      most[body] = weight;
    }
  }
}

void repeat_if_loop(const ClipRun& run, BodyPath& path) {
  path.end = path.samples.size();
  if (!path_loops(run, path)) return;
  const std::size_t lap = path.samples.size() - 1;
  path.samples.resize(3 * lap);
  for (std::size_t i = lap; i < 3 * lap; ++i) path.samples[i] = path.samples[i - lap];
  path.begin = lap;
  path.end = 2 * lap;
}

}  // namespace

std::vector<BodyPath> trace_paths(const ClipRun& run, const Drawings& drawings, const Bodies& bodies) {
  std::vector<BodyPath> paths(bodies.tops().size());
  std::vector<std::vector<double>> heights(paths.size());
  const bool is_scaled = !run.scale_sources().empty();
  const Vec3& up = run.rig.up;
  const FrozenScales unsmeared = run.smears_and({});
  Snapshot snapshot = run.snapshot();
  StretchBlame blame;
  for (std::size_t i = 0; i < drawings.size() && !paths.empty(); ++i) {
    snapshot.take(drawings.time_s(i), run.rest_scale());
    const std::vector<BodyBounds> rest = measure_bounds(run, bodies, snapshot);
    if (is_scaled) snapshot.take(drawings.time_s(i), unsmeared);
    const std::vector<BodyBounds> played = is_scaled ? measure_bounds(run, bodies, snapshot) : rest;
    for (std::size_t body = 0; body < paths.size(); ++body) {
      const NodeId top = paths[body].top = bodies.tops()[body];
      BodySample& sample =
          paths[body].samples.emplace_back(sample_of(played[body], rest[body], bodies.mass_under(top), up));
      sample.cause = {ScaleSource::Type::node, top};
      sample.frames = drawings.frames(i);
      if (sample.is_shown()) {
        heights[body].push_back(std::max(rest[body].height(up), thin_size_share * rest[body].width(up)));
      }
    }
    if (!is_scaled) continue;
    blame.find(run, snapshot.pose());
    blame_samples(run, bodies, blame, paths);
  }
  for (std::size_t body = 0; body < paths.size(); ++body) {
    std::ranges::sort(heights[body]);
    if (!heights[body].empty()) paths[body].height = heights[body][heights[body].size() / 2];
    repeat_if_loop(run, paths[body]);
  }
  return paths;
}

}  // namespace riglint
