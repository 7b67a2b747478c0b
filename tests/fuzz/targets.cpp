#include "fuzz/targets.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <numeric>
#include <stdexcept>

#include "formats/editor.hpp"
#include "formats/load.hpp"
#include "formats/pictures/image.hpp"
#include "helpers/read_rig.hpp"
#include "lint/lint_rig.hpp"
#include "lint/suggest_contacts.hpp"
#include "lint/workload.hpp"
#include "playback/record_clip.hpp"
#include "project/config/deformer_table.hpp"
#include "project/config/squashes.hpp"
#include "project/find/shards.hpp"
#include "project/fix_file.hpp"
#include "project/known/baseline.hpp"
#include "report/baseline_json.hpp"
#include "report/fix/fix_report.hpp"
#include "report/inspection.hpp"
#include "report/pose_json.hpp"
#include "report/read_json.hpp"
#include "report/report.hpp"
#include "simulate/borrow_clips.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace riglint::fuzz {
namespace {

/// No path leads out of a folder that is not there, so an input cannot make us read other files.
constexpr std::string_view nowhere = "no-such-folder/input";

/// Plays a long clip at a lower rate, so that all its span is still visited. False if one frame is too much.
bool fit_into_budget(Rig& rig) {
  constexpr double most_steps = 200'000;
  constexpr std::size_t most_clips = 2;
  if (rig.clips.size() > most_clips) rig.clips.resize(most_clips);
  for (Clip& clip : rig.clips) {
    const double steps = 1 + steps_per_frame(rig) + steps_per_frame(clip);
    const double frames = std::clamp(most_steps / steps, 2.0, 6.0);
    const double length_s = clip.end_s - clip.start_s;
    if (length_s * clip.fps > frames) clip.fps = frames / length_s;
  }
  return steps_per_frame(rig) <= most_steps;
}

std::vector<std::size_t> every_clip(const Rig& rig) {
  std::vector<std::size_t> clips(rig.clips.size());
  std::iota(clips.begin(), clips.end(), 0);
  return clips;
}

void render_reports(const RunResult& run) {
  for (const ReportFormat& format : all_report_formats()) {
    format.render(run, {.verbose = true, .curves = true});
  }
}

/// Draws the clip of the worst finding, or else the rest pose.
Playback play_back(const Rig& rig, const RigSettings& settings, const FileResult& file, ThreadPool& pool) {
  constexpr std::size_t picture_budget = 5'000;
  const auto clip_index = file.findings.empty() ? std::nullopt : file.findings.front().clip_index;
  std::vector<const Finding*> findings;
  for (const Finding& finding : file.findings) {
    if (finding.clip_index == clip_index) findings.push_back(&finding);
  }
  const RigFacts facts(rig);
  ClipRun run(facts, clip_index, settings.fps, pool);
  return {.recordings = {record_clip(run, settings, findings, {picture_budget})}};
}

void run_checks(Rig& rig, RigSettings settings) {
  require_bearable_work(rig, every_clip(rig), settings.fps);
  if (!fit_into_budget(rig)) return;
  settings.select = std::vector<std::string>{"all"};
  settings.fps.reset();
  // Some seeds of each format have a node of such a name, and the others are linted with no squash.
  static const std::vector<SquashSetting> usual{{"Arm", 0.7}, {"body", 0.7}};
  add_squashes(rig, settings.squashes.value_or(usual), Config{});
  ThreadPool pool(1);
  RigResult result = lint_rig(rig, {.settings = settings, .curves = true}, {pool});
  FileResult file{.path = "input", .clips = std::move(result.clips), .findings = std::move(result.findings)};
  file.playback = std::make_shared<Playback>(play_back(rig, settings, file, pool));
  render_reports({.files = {file}});
  inspection_text(rig, inspect_rig(rig, {}), file.path);
  pose_json(rig, sample_pose(rig, nullptr, 0));
  suggest_contacts(rig);
}

/// Lends a rig its own clips from other units and axes, which takes the long way through the conversion.
void lend_clips(Rig rig) {
  if (rig.clips.empty() || !fit_into_budget(rig)) return;
  Rig donor = rig;
  donor.metres_per_unit *= 100;
  std::swap(donor.up, donor.front);
  borrow_clips(rig, std::move(donor), "donor");
}

/// A repair reads the rig afresh, at its own rate, so only a small one can be afforded.
bool is_cheap_to_repair(const Rig& rig) {
  constexpr double most_steps = 100'000;
  constexpr double most_node_frames = 2'000;
  double steps = 0;
  double frames = 1;
  for (const Clip& clip : rig.clips) {
    const double its_frames = 2 + (clip.end_s - clip.start_s) * clip.fps;
    steps += its_frames * (1 + steps_per_frame(rig) + steps_per_frame(clip));
    frames += its_frames;
  }
  return steps + steps_per_frame(rig) <= most_steps &&
         frames * static_cast<double>(rig.nodes.size()) <= most_node_frames;
}

/// Whatever comes of a repair must load, and leave a second repair nothing to do.
void repair_twice(const Files& original, const Path& path) {
  ThreadPool pool(1);
  std::optional<OverlayFiles> repaired;
  for (const bool is_second : {false, true}) {
    const riglint::Target target{.path = path,
                                 .named = true,
                                 .config = std::make_shared<Config>(),
                                 .files = repaired ? &*repaired : &original};
    const OnFixed keep = [&](const RepairedVersion& /*before*/, const RepairedVersion& after,
                             FileFix& /*fix*/) {
      if (!is_second) repaired.emplace(after.files);
      relink_rig_file(after.files, path, [](const Path& link) { return ".." / link; });
    };
    const FixOptions options{.all = true, .writes_in_place = true, .writes_clip_files = true};
    FileFix fix = fix_file(target, options, pool, keep).value_or(FileFix{});
    fix.diff.old_path = fix.diff.new_path = fix.result.path;  // as the command names them
    for (const FixFormat& format : all_fix_formats()) format.render({.files = {fix}}, {.verbose = true});
    if (is_second && fix.result.error) throw std::logic_error("a repaired rig cannot be read");
    if (fix.log.repairs.empty()) return;
    if (is_second) throw std::logic_error("a second repair changes the rig");
  }
}

void fuzz_rig(const std::string& bytes) {
  MemoryFiles files;
  files.add(nowhere, bytes);
  Rig rig = read_rig(bytes, nowhere);
  if (is_cheap_to_repair(rig)) repair_twice(files, nowhere);
  run_checks(rig, {});
  lend_clips(std::move(rig));
}

/// A repair asks for few edits, and only of a rig with a fault. These reach the editor from any scene with a
/// scale track. Each must be refused, or leave a scene that loads.
void edit_scene(const MemoryFiles& files, const Path& scene, const Rig& rig) {
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
    const std::vector<Track>& tracks = rig.clips[clip].tracks;
    const auto scale = std::ranges::find(tracks, Property::scale, &Track::property);
    if (scale == tracks.end()) continue;
    Track position = *scale;
    position.property = Property::translation;
    const NodeId node = scale->target;
    for (const Edit& edit : {Edit{SetTrack{clip, position}}, Edit{RemoveTrack{clip, Property::scale, node}},
                             Edit{MoveOrigin{node, {0, 1, 0}, {0, 1, 0}}},
                             Edit{SetResetKey{clip, Property::scale, node, Vec3{1.0}}}}) {
      const EditResult result = edit_rig_file(files, scene, rig, {&edit, 1});
      const auto* edited = std::get_if<std::vector<EditedFile>>(&result);
      if (edited == nullptr) continue;
      MemoryFiles changed = files;
      for (const EditedFile& file : *edited) changed.add(file.path, file.bytes);
      try {
        load_rig(changed, scene);
      } catch (const InputError& error) {
        // An edit may well take a number past a limit.
        if (error.code() == ErrorCode::too_large) continue;
        throw std::logic_error(std::string("an edited scene cannot be read: ") + error.what());
      }
    }
    return;
  }
}

/// Each "#FILE PATH" line starts a file of the project, and what comes before the first is the scene.
void fuzz_project(MemoryFiles files, std::string_view scene_name, const std::string& bytes) {
  constexpr std::string_view mark = "#FILE ";
  const Path project = Path(nowhere).parent_path();
  const Path scene = project / scene_name;
  files.add(scene, bytes.substr(0, bytes.find(mark)));
  for (std::size_t at = bytes.find(mark); at != std::string::npos;) {
    const std::size_t next = bytes.find(mark, at + 1);
    const std::string file = bytes.substr(at, next - at).substr(mark.size());
    const std::size_t name_end = file.find('\n');
    files.add(project / path_from_utf8(valid_utf8(file.substr(0, name_end))), file.substr(name_end + 1));
    at = next;
  }
  files_named_by(files, scene);
  Rig rig = load_rig(files, scene);
  if (is_cheap_to_repair(rig)) {
    edit_scene(files, scene, rig);
    repair_twice(files, scene);
  }
  run_checks(rig, {});
}

void fuzz_unity(const std::string& bytes) { fuzz_project({}, "Assets/input.prefab", bytes); }

/// Every project starts with its settings and an image.
void fuzz_godot(const std::string& bytes) {
  static const std::vector<std::uint8_t> white(std::size_t{4} * 32 * 32, 255);
  static const std::string image = encode_png({32, 32, white});
  const Path project = Path(nowhere).parent_path();
  MemoryFiles files;
  files.add(project / "project.godot", "config_version=5\n");
  files.add(project / "block.png", image);
  fuzz_project(std::move(files), "input.tscn", bytes);
}

void fuzz_config(const std::string& bytes) {
  static const Rig ball = read_rig(
      R"({"riglint": 1, "nodes": [{"name": "ball", "position": [0, 1], "shape": {"box": 2}}],
          "clips": [{"name": "hop", "tracks": [
            {"target": "ball", "property": "position.y", "keys": [[0, 3], [3, 1], [6, 3]]}]}]})",
      nowhere);
  const Config config = parse_config(decode_text(bytes), nowhere);
  Rig rig = ball;
  std::list<DeformerTable> tables;
  for (const DeformerEntry& entry : config.deformers) tables.emplace_back(config, entry).attach(rig);
  for (DeformerTable& table : tables) table.key_clips(rig);
  run_checks(rig, config.settings_for("ball.json"));
}

void fuzz_baseline(const std::string& bytes) { baseline_json(parse_baseline(decode_text(bytes))); }

void fuzz_report(const std::string& bytes) {
  RunResult run = read_json_report(decode_text(bytes));
  render_reports(run);
  render_reports(merge_runs({{"input", std::move(run)}}));
}

/// Each value must know its place, and each string be UTF-8.
void visit_json(const JsonValue& value) {
  const std::string text = value.place() + std::string(value.is_string() ? value.string() : "");
  if (valid_utf8(text) != text) throw std::logic_error("a key or a string is not UTF-8");
  if (value.is_number() && !std::isfinite(value.number())) throw std::logic_error("a number is not finite");
  if (!value.is_array() && !value.is_object()) return;
  for (const JsonValue item : value) visit_json(item);
}

void fuzz_json(const std::string& bytes) { visit_json(JsonDocument(decode_text(bytes)).root()); }

}  // namespace

Target find_target(std::string_view name) {
  if (name == "rig") return fuzz_rig;
  if (name == "unity") return fuzz_unity;
  if (name == "json") return fuzz_json;
  if (name == "config") return fuzz_config;
  if (name == "godot") return fuzz_godot;
  if (name == "baseline") return fuzz_baseline;
  return name == "report" ? fuzz_report : nullptr;
}

}  // namespace riglint::fuzz
