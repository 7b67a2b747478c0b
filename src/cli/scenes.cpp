#include "cli/scenes.hpp"

#include <algorithm>
#include <map>

#include "checks/registry.hpp"
#include "cli/terminal.hpp"
#include "formats/load.hpp"
#include "lint/selection.hpp"
#include "measure/rig_facts.hpp"
#include "project/git/changed.hpp"
#include "project/git/sparse.hpp"
#include "project/prepare.hpp"
#include "project/scene_record.hpp"
#include "report/json_text.hpp"
#include "simulate/player.hpp"
#include "simulate/timeline.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/write_files.hpp"

namespace riglint {
namespace {

bool is_scene(const Path& file) { return extension_of(file) == ".blend"; }

/// It, or a folder between it and `top`.
bool is_scene_excluded(const Path& file, const Path& top, ConfigFinder& configs) {
  for (Path path = file; path != top && path.has_relative_path(); path = path.parent_path()) {
    const Config& config = *configs.for_file(path);
    if (any_path_matches(config.exclude, config.relative(path))) return true;
  }
  return false;
}

std::vector<Target> find_scenes(std::span<const Path> paths, ConfigFinder& configs, bool skip_others) {
  std::map<Path, Target> found;
  const auto add = [&](const Path& file) {
    found.try_emplace(absolute_path(file), Target{file.lexically_normal(), true, configs.for_file(file)});
  };
  for (const Path& path : paths) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
      for (const Path& file : files_matching(disk_files(), path, "**")) {
        if (is_scene(file) && !is_scene_excluded(file, path, configs)) add(file);
      }
    } else if (!skip_others || (is_scene(path) && !is_scene_excluded(path, {}, configs))) {
      add(path);
    }
  }
  std::vector<Target> scenes;
  scenes.reserve(found.size());
  for (auto& [whole, target] : found) scenes.push_back(std::move(target));
  return scenes;
}

/// Those of a change that a sparse checkout leaves off the disk.
std::vector<Target> scenes_left_out(std::span<const Path> paths, const std::string& ref,
                                    std::span<const Path> changed, ConfigFinder& configs,
                                    const LintOptions& options, ThreadPool& pool) {
  std::vector<Path> scenes(changed.begin(), changed.end());
  std::erase_if(scenes, [](const Path& file) { return !is_scene(file); });
  std::vector<Target> left_out;
  for (const Path& work_tree : work_trees_of(paths, "--changed", ref)) {
    for (Target& target :
         changed_but_left_out(Git(work_tree, "--changed"), paths, scenes, configs, options, false, pool)) {
      if (is_scene(target.path) && !is_scene_excluded(target.path, {}, configs)) {
        left_out.push_back(std::move(target));
      }
    }
  }
  return left_out;
}

bool wants_viewport(const RigSettings& settings) {
  return std::ranges::count(active_checks(compared_scene(), settings), &viewport_check(),
                            &ActiveCheck::check) > 0;
}

void append_floats(std::string& out, std::initializer_list<double> values) {
  for (const double value : values) {
    const auto narrow = static_cast<float>(std::clamp(value, -1e30, 1e30));
    out.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  }
}

Json part_json(const RigFacts& facts, std::uint32_t index) {
  const Part& part = facts.rig().parts[index];
  const Figure& figure = facts.figures().all[facts.figures().by_part[index]];
  Json morphs = Json::object();
  for (const ParameterId id : part.morph_parameters) {
    if (id == no_id) continue;
    const Parameter& weight = facts.rig().parameters[id];
    morphs[valid_utf8(weight.label.empty() ? weight.name : weight.label)] = id;
  }
  return {{"node", part.node},
          {"vertices", facts.surface().meshes[part.mesh].vertex_count},
          {"height", figure.is_scenery ? 0 : figure.height},
          {"morphs", morphs}};
}

Json layout_json(const RigFacts& facts, double fps) {
  const Rig& rig = facts.rig();
  Json out{{"parameters", rig.parameters.size()}};
  out["nodes"] = out["parts"] = out["clips"] = Json::array();
  for (const Node& node : rig.nodes) {
    out["nodes"].push_back({{"name", valid_utf8(node.name)},
                            {"parent", node.parent == no_id ? Json() : Json(node.parent)},
                            {"index", node.place.index}});
  }
  for (const std::uint32_t part : facts.drawn_parts()) out["parts"].push_back(part_json(facts, part));
  for (const Clip& clip : rig.clips) {
    const Timeline timeline(clip, fps);
    out["clips"].push_back({{"name", valid_utf8(clip.name)},
                            {"first", timeline.frame(0)},
                            {"last", timeline.frame(timeline.size() - 1)}});
  }
  return out;
}

void append_pose(std::string& out, const Surface& surface, const Pose& pose, PosedMesh& posed) {
  for (const NodePose& node : pose.nodes) {
    for (const Vec3& column :
         {node.world.linear[0], node.world.linear[1], node.world.linear[2], node.world.translation}) {
      append_floats(out, {column.x, column.y, column.z});
    }
  }
  for (const double value : pose.values.parameters) append_floats(out, {value});
  posed.skin(surface, pose, Opacity::even_swapped_out);
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (std::size_t v = 0; v < piece.mesh->vertex_count; ++v) {
      const Vec3 point = posed.point(piece, v);
      append_floats(out, {point.x, point.y, point.z});
    }
  }
}

}  // namespace

ExitStatus list_scenes(const CheckArguments& arguments, std::span<const Path> paths,
                       const LintOptions& options) {
  if (arguments.as || arguments.shard || arguments.baseline_ref) {
    fail(ErrorCode::usage, "scenes go with none of --as, --baseline-ref and --shard");
  }
  ConfigFinder configs = arguments.rig.config_finder();
  std::vector<Target> scenes = find_scenes(paths, configs, arguments.skip_non_rigs);
  std::vector<Target> chosen = scenes;
  Json out{{"scenes", Json::array()}, {"changed", Json::array()}};
  if (arguments.changed) {
    const std::vector<Path> changed = changed_files(paths, *arguments.changed);
    ThreadPool pool(1);
    keep_affected(chosen, changed, options, !arguments.rig.config && !arguments.rig.no_config, pool);
    for (const Path& file : changed) {
      if (is_scene(file)) out["changed"].push_back(valid_utf8(path_text(real_path(file))));
    }
    for (const Target& scene : scenes_left_out(paths, *arguments.changed, changed, configs, options, pool)) {
      std::erase_if(scenes, [&](const Target& named) { return named.path == scene.path.lexically_normal(); });
      out["scenes"].push_back({{"path", valid_utf8(path_text(scene.path))},
                               {"chosen", true},
                               {"error", outside_sparse_checkout}});
    }
  }
  for (const Target& scene : scenes) {
    const RigSettings settings = settings_for(scene, options);
    out["scenes"].push_back({{"path", valid_utf8(path_text(scene.path))},
                             {"chosen", std::ranges::count(chosen, scene.path, &Target::path) > 0},
                             {"viewport", wants_viewport(settings)},
                             {"scenery", settings.roles().scenery}});
  }
  print_output(json_text(out));
  return exit_passed;
}

std::vector<Target> scene_targets(const Path& exports, ConfigFinder& configs) {
  const JsonDocument document(read_file(exports));
  std::vector<Target> targets;
  for (const JsonValue each : document.root().array_or_empty("scenes")) {
    const Path path = path_from_utf8(each.at("path").string());
    Target& target = targets.emplace_back(Target{path, true, configs.for_file(path)});
    if (const std::string error(each.string_or("error", "")); !error.empty()) {
      target.refusal.emplace(ErrorCode::unreadable, error);
      continue;
    }
    target.read_from = path_from_utf8(each.at("file").string());
    target.scene = {path_from_utf8(each.at("record").string()), each.at("fps").number()};
  }
  return targets;
}

ExitStatus run_dump(const DumpArguments& arguments) {
  const Rig rig = load_rig(disk_files(), path_from_utf8(arguments.file));
  if (arguments.clip >= rig.clips.size()) fail(ErrorCode::usage, "--clip: there is no such clip");
  const RigFacts facts(rig, {.scenery = arguments.scenery});
  std::string out;
  if (arguments.frames == 0) {
    print_output(json_text(layout_json(facts, arguments.fps)));
    for (const std::uint32_t part : facts.drawn_parts()) {
      for (const Float4 p : facts.surface().meshes[rig.parts[part].mesh].positions) {
        append_floats(out, {p[0], p[1], p[2]});
      }
    }
  }
  const Clip* clip = arguments.clip ? &rig.clips[*arguments.clip] : nullptr;
  const Timeline timeline = clip != nullptr ? Timeline(*clip, arguments.fps) : Timeline();
  const Player player(rig, clip);
  PosedMesh posed;
  for (std::size_t i = 0; i < arguments.frames; ++i) {
    const int frame = std::clamp(arguments.first_frame + static_cast<int>(i), timeline.frame(0),
                                 timeline.frame(timeline.size() - 1));
    append_pose(out, facts.surface(), player.pose(timeline.time_s(timeline.index_of(frame))), posed);
  }
  write_file(path_from_utf8(arguments.output), out);
  return exit_passed;
}

}  // namespace riglint
