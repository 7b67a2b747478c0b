#include "project/scene_record.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "rig/finish.hpp"
#include "rig/scene.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace riglint {
namespace {

int frame_number(JsonValue json) {
  constexpr double farthest = 1e9;
  return static_cast<int>(std::clamp(json.number(), -farthest, farthest));
}

SceneControl read_control(JsonValue json) {
  return {std::string(json.at("control").string()), std::string(json.at("control_path").string())};
}

/// `place` is an offset in bytes and a count.
template <typename Item>
std::vector<Item> read_items(const Path& file, std::pair<std::size_t, std::size_t> place) {
  const std::string bytes = read_range(file, place.first, place.second * sizeof(Item));
  std::vector<Item> items(bytes.size() / sizeof(Item));
  std::copy_n(bytes.begin(), items.size() * sizeof(Item), reinterpret_cast<char*>(items.data()));
  return items;
}

std::function<Mesh()> picture_reader(const Path& file, JsonValue json) {
  const auto place = [&](std::string_view key) {
    const JsonValue pair = json.at(key);
    if (pair.size() != 2) pair.fail("expected an offset and a count");
    return std::pair(pair[0].count(), pair[1].count());
  };
  return [file, positions = place("positions"), triangles = place("triangles")] {
    Mesh mesh{.positions = read_items<Vec3f>(file, positions),
              .triangles = read_items<Triangle>(file, triangles)};
    std::erase_if(mesh.triangles, [&](const Triangle& corners) {
      return std::ranges::max(corners) >= mesh.positions.size();
    });
    return mesh;
  };
}

SceneClip read_scene_clip(JsonValue json, const Rig& rig, const Path& pictures) {
  SceneClip clip{.first_frame = frame_number(json.at("first")),
                 .skipped_because = std::string(json.string_or("skipped", "")),
                 .shares = json.array_or_empty("shares").numbers()};
  for (const JsonValue each : json.array_or_empty("differences")) {
    SceneDifference& difference = clip.differences.emplace_back();
    difference.kind = each.at("kind").string();
    difference.control = read_control(each);
    difference.node = each.at("node").string();
    for (const JsonValue name : each.array_or_empty("affected")) {
      difference.affected.emplace_back(name.string());
    }
    difference.message = each.at("message").string();
    difference.fix = each.at("fix").string();
    difference.shares = each.at("shares").numbers();
  }
  for (const JsonValue each : json.array_or_empty("traces")) {
    SceneTrace& trace = clip.traces[static_cast<NodeId>(each.at("node").index(rig.nodes.size(), "node"))];
    trace = {read_control(each), std::string(each.string_or("why", ""))};
    for (const JsonValue fix : each.object_or_empty("fixes")) {
      trace.fixes[std::string(fix.key())] = fix.string();
    }
  }
  for (const JsonValue each : json.array_or_empty("pictures")) {
    clip.pictures[frame_number(each.at("frame"))] = picture_reader(pictures, each);
  }
  return clip;
}

void add_unexported_clip(Rig& rig, JsonValue json, double fps) {
  Clip clip{{.name = std::string(json.at("name").string()),
             .start_s = frame_number(json.at("first")) / fps,
             .end_s = frame_number(json.at("last")) / fps,
             .fps = fps}};
  finish_clip(rig, clip, rig.clips.size());
  rig.clips.push_back(std::move(clip));
}

}  // namespace

void attach_scene(Rig& rig, const Path& record, bool keeps_clips) {
  const JsonDocument document(read_file(record));
  const JsonValue root = document.root();
  const Path pictures = path_from_utf8(root.string_or("pictures", ""));
  const auto scene = std::make_shared<Scene>();
  scene->was_compared = root.at("compared").boolean();
  scene->rest = read_scene_clip(root.at("rest"), rig, pictures);
  if (keeps_clips) {
    for (const JsonValue clip : root.array_or_empty("clips")) {
      if (scene->clips.size() == rig.clips.size()) add_unexported_clip(rig, clip, root.at("fps").number());
      scene->clips.push_back(read_scene_clip(clip, rig, pictures));
    }
  }
  for (const JsonValue notice : root.array_or_empty("notices")) rig.notices.emplace_back(notice.string());
  rig.scene = scene;
}

Rig compared_scene() { return {{.scene = std::make_shared<Scene>(Scene{.was_compared = true})}}; }

void name_controls(const Rig& rig, std::vector<Finding>& findings) {
  if (!rig.scene) return;
  for (Finding& finding : findings) {
    finding.fixable = Fixable::no;  // `fix` edits no scene
    const std::map<NodeId, SceneTrace>& traces = rig.scene->clip(finding.clip_index).traces;
    const auto found = traces.find(finding.cause_id.index);
    if (finding.cause_id.type != ScaleSource::Type::node || found == traces.end()) continue;
    const SceneTrace& trace = found->second;
    finding.control = trace.control.name;
    finding.control_path = trace.control.path;
    if (!trace.why.empty()) finding.add(Detail::Kind::trace, "the scale comes from " + trace.why);
    const auto fix = trace.fixes.find(trace.fixes.contains(finding.check) ? finding.check : "");
    if (fix == trace.fixes.end()) continue;
    finding.fix = fix->second;
    finding.remedies.clear();
  }
}

}  // namespace riglint
