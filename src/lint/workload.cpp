#include "lint/workload.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "simulate/baked.hpp"
#include "simulate/timeline.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Far past any real file, and short of one that would take hours.
constexpr capacity::Limit frames_in_a_file{5'000'000, "frames"};
constexpr capacity::Limit steps_in_a_file{200'000'000'000, "steps of work"};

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

}  // namespace

double steps_per_frame(const Rig& rig) {
  std::vector<double> mesh_steps;
  mesh_steps.reserve(rig.meshes.size());
  for (const Mesh& mesh : rig.meshes) mesh_steps.push_back(steps_of(mesh));
  // Each constraint and deformer may move every node again.
  const std::size_t passes = rig.constraints.size() + rig.deformers.size();
  auto steps = static_cast<double>(
      rig.nodes.size() * (steps_per_transform + steps_per_node_and_pass * passes) + rig.parameters.size());
  for (const Constraint& constraint : rig.constraints) steps += steps_of(constraint);
  double geometry = 0;
  for (const Part& part : rig.parts) {
    geometry += mesh_steps[part.mesh] + static_cast<double>(steps_per_transform * (1 + part.joints.size()));
  }
  // Each smear measures the vertices once more.
  return steps +
         geometry * static_cast<double>(1 + std::ranges::count_if(rig.deformers, &Deformer::is_smear));
}

double steps_per_frame(const Clip& clip) {
  double steps = steps_of(clip.tracks);
  for (const Layer& layer : clip.layers) steps += steps_per_curve + steps_of(layer.tracks);
  return steps;
}

void require_bearable_work(const Rig& rig, std::span<const std::size_t> clips, std::optional<double> fps) {
  const double rig_steps = steps_per_frame(rig);
  double frames = 0;
  double steps = rig_steps;
  for (const std::size_t index : clips) {
    const double count = frames_played(rig, rig.clips[index], fps);
    frames += count;
    steps += count * (rig_steps + steps_per_frame(rig.clips[index]));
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
