#include "lint/workload.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "measure/islands.hpp"
#include "simulate/baked.hpp"
#include "simulate/timeline.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Far past any real file, and short of one that would take hours.
constexpr capacity::Limit frames_in_a_file{5'000'000, "frames"};
constexpr capacity::Limit steps_in_a_file{200'000'000'000, "steps of work"};
/// Each is compared with every other, and each one's contact takes a pose without it. A real figure has a
/// few.
constexpr capacity::Limit deformers_played_together{200, "deformers that scale and are played together"};

/// Rough costs beside that of moving one vertex. Only their order of size matters.
constexpr std::size_t steps_per_transform = 50;
constexpr std::size_t steps_per_curve = 10;
constexpr std::size_t steps_per_node_and_pass = 5;
constexpr std::size_t morphs_per_active_one = 16;

double steps_of(const Mesh& mesh) {
  std::size_t steps = mesh.positions.size() + mesh.influences.size() + mesh.triangles.size();
  for (const Morph& morph : mesh.morphs) steps += 1 + morph.indices.size() / morphs_per_active_one;
  return static_cast<double>(steps);
}

double steps_of(const std::vector<Track>& tracks) {
  std::size_t steps = 0;
  for (const Track& track : tracks) steps += steps_per_curve + track.curve.width;
  return static_cast<double>(steps);
}

double steps_of(const Constraint& constraint) {
  auto steps = static_cast<double>(steps_per_transform * constraint.nodes.size());
  if (const auto* path = std::get_if<PathConstraint>(&constraint.rule)) {
    for (const Spline& spline : *path->splines) steps += steps_per_curve * steps_of(spline.mesh);
  }
  return steps;
}

double frames_played(const Rig& rig, const Clip& clip, std::optional<double> fps) {
  // Procedural deformers run at the clip's own rate, however seldom it is sampled.
  if (fps && *fps < clip.fps && needs_baking(rig, clip)) fps.reset();
  const double frames = std::round((clip.end_s - clip.start_s) * fps.value_or(clip.fps)) + 1;
  // One clip that is too long by itself has a better message than the sum would.
  if (frames > static_cast<double>(capacity::clip_frames.most)) std::ignore = Timeline(clip, fps);
  return frames;
}

std::vector<double> steps_by_part(const Rig& rig) {
  std::vector<double> mesh_steps;
  mesh_steps.reserve(rig.meshes.size());
  for (const Mesh& mesh : rig.meshes) mesh_steps.push_back(steps_of(mesh));
  std::vector<double> steps;
  steps.reserve(rig.parts.size());
  for (const Part& part : rig.parts) {
    steps.push_back(mesh_steps[part.mesh] +
                    static_cast<double>(steps_per_transform * (1 + part.joints.size())));
  }
  return steps;
}

/// What there is to pose.
struct Load {
  std::size_t nodes = 0;
  std::size_t parameters = 0;
  std::size_t deformers = 0;
  std::size_t smears = 0;  // each measures the vertices once more
  double geometry = 0;

  /// A rig that has constraints is never divided, so all of them count.
  [[nodiscard]] double steps(std::span<const Constraint> constraints) const {
    const std::size_t passes = deformers + constraints.size();  // each may move every node again
    double sum =
        static_cast<double>(nodes * (steps_per_transform + steps_per_node_and_pass * passes) + parameters) +
        geometry * static_cast<double>(1 + smears);
    for (const Constraint& constraint : constraints) sum += steps_of(constraint);
    return sum;
  }
};

double steps_of_moved(const Islands& islands, const Clip* clip, std::span<const double> part_steps) {
  const Rig& rig = islands.facts().rig();
  double steps = 0;
  for (const IslandList& group : islands.moved_by(clip)) {
    Load load;
    for (const std::uint32_t index : group) {
      const Island& island = islands.all()[index];
      load.nodes += island.nodes.size();
      load.parameters += island.parameters;
      load.deformers += island.deformers.size();
      for (const std::uint32_t i : island.deformers) load.smears += rig.deformers[i].is_smear() ? 1 : 0;
      for (const std::uint32_t part : island.parts) load.geometry += part_steps[part];
    }
    steps += load.steps(rig.constraints);
  }
  return steps;
}

/// `clip` is null for the rest pose.
void require_few_deformers(const Islands& islands, const Clip* clip) {
  const Rig& rig = islands.facts().rig();
  if (rig.deformers.size() <= deformers_played_together.most) return;
  const auto scales = [&](const Deformer& each) {
    return each.stage != Deformer::Stage::motion && runs_in(each, clip);
  };
  const std::string place = clip != nullptr ? fmt::format("clip \"{}\"", clip->name) : "the rest pose";

  for (const IslandList& group : islands.moved_by(clip)) {
    double count = 0;
    for (const std::uint32_t index : group) {
      for (const std::uint32_t i : islands.all()[index].deformers) count += scales(rig.deformers[i]) ? 1 : 0;
    }
    capacity::require(count, deformers_played_together, place);
  }
}

}  // namespace

double steps_per_frame(const Rig& rig) {
  const std::vector<double> part_steps = steps_by_part(rig);
  const Load load{rig.nodes.size(), rig.parameters.size(), rig.deformers.size(),
                  static_cast<std::size_t>(std::ranges::count_if(rig.deformers, &Deformer::is_smear)),
                  std::accumulate(part_steps.begin(), part_steps.end(), 0.0)};
  return load.steps(rig.constraints);
}

double steps_per_frame(const Clip& clip) {
  double steps = steps_of(clip.tracks);
  for (const Layer& layer : clip.layers) steps += steps_per_curve + steps_of(layer.tracks);
  return steps;
}

void require_bearable_work(const Rig& rig, std::span<const std::size_t> clips, std::optional<double> fps) {
  const RigFacts facts(rig);
  require_bearable_work(Islands::whole(facts), clips, fps, false);
}

void require_bearable_work(const Islands& islands, std::span<const std::size_t> clips,
                           std::optional<double> fps, bool curves) {
  const Rig& rig = islands.facts().rig();
  require_few_deformers(islands, nullptr);
  const double rig_steps = steps_per_frame(rig);
  const std::vector<double> part_steps = steps_by_part(rig);
  double frames = 0;
  double steps = steps_of_moved(islands, nullptr, part_steps);
  for (const std::size_t index : clips) {
    require_few_deformers(islands, &rig.clips[index]);
    const double count = frames_played(rig, rig.clips[index], fps);
    frames += count;
    const double posed = curves ? rig_steps : steps_of_moved(islands, &rig.clips[index], part_steps);
    steps += count * (posed + steps_per_frame(rig.clips[index]));
  }
  try {
    capacity::require(frames, frames_in_a_file, counted(clips.size(), "clip"));
    std::size_t triangles = 0;
    for (const Part& part : rig.parts) triangles += rig.meshes[part.mesh].triangles.size();
    capacity::require(steps, steps_in_a_file,
                      fmt::format("{:.0f} frames of {} and {}", frames, counted(rig.nodes.size(), "node"),
                                  counted(triangles, "triangle")));
  } catch (const InputError& error) {
    fail(error.code(), "{}; lint fewer clips at a time with --clip, or fewer frames with --fps",
         error.what());
  }
}

}  // namespace riglint
