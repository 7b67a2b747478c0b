#include "formats/godot/scene.hpp"

#include <algorithm>
#include <cmath>

#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::godot {

constexpr Origin scene_origin{
    .format = "godot", .program = Program::godot, .weights_are_relative = true, .engine = "godot"};

bool LoadedScene::is_keyed(TreeId node, std::string_view property) const {
  return std::ranges::any_of(tracks_on[node],
                             [&](const NodeTrack& each) { return each.track->property == property; });
}

Place LoadedScene::place_of(const FileSection& written) {
  const auto [known, is_new] = documents_.try_emplace(written.file, 0);
  if (is_new && written.file != &loader.own()) {
    known->second = add_document(rig, {path_text(written.file->path), scene_origin});
  }
  const auto index = static_cast<std::uint32_t>(written.section - written.file->text.sections().data());
  return {known->second, index, written.section->line};
}

std::vector<double> LoadedScene::frames_to_sample_s(const Animation& animation) {
  constexpr capacity::Limit in_a_clip{100'000, "frames to sample in a clip"};
  constexpr capacity::Limit in_all{20'000'000, "frames to sample, with its instances"};
  const FileSection& written = animation.written;
  const std::string place =
      fmt::format("{}line {}", written.file == &loader.own() ? "" : path_text(written.file->path) + ": ",
                  written.section->line);
  const double frames = std::ceil(animation.played_s() * frames_per_second - 1e-6);
  capacity::require(frames, in_a_clip, place);
  capacity::require(sampled_frames_ += frames, in_all, place);
  std::vector<double> times_s(static_cast<std::size_t>(frames) + 1);
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    times_s[i] = std::min(static_cast<double>(i) / frames_per_second, animation.played_s());
  }
  return times_s;
}

void read_scene(LoadedScene& scene) {
  Rig& rig = scene.rig;
  rig.documents.front() = {path_text(scene.loader.source.path), scene_origin};
  find_clips(scene);
  add_nodes(scene);
  add_clips(scene);
  add_parts(scene);
  add_physics(scene);
  if (rig.dimensions == 3 && scene.loader.own().is_godot3) rig.unsimulated.emplace_back("the 3D of Godot 3");
  add_missing(rig.notices, scene.loader.problems);
  for (const auto& [kind, names] : scene.loader.unread) {
    const std::vector<std::string> in_order(names.begin(), names.end());
    rig.unsimulated.push_back(valid_utf8(fmt::format("{} ({})", kind, listed(in_order))));
  }
}

}  // namespace riglint::godot
