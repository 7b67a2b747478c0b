#include "project/scene_record.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "rig/finish.hpp"
#include "rig/scene.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

int frame_number(JsonValue json) {
  constexpr double farthest = 1e9;
  return static_cast<int>(std::clamp(json.number(), -farthest, farthest));
}

NodeId read_node(JsonValue json, const Rig& rig) {
  return static_cast<NodeId>(json.index(rig.nodes.size(), "node"));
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
    difference.headline = each.at("headline").string();
    difference.source = each.at("source").string();
    difference.reason = each.at("reason").string();
    difference.fix = each.at("fix").string();
    difference.shares = each.at("shares").numbers();
  }
  for (const JsonValue each : json.array_or_empty("traces")) {
    SceneTrace& trace = clip.traces[read_node(each.at("node"), rig)];
    trace = {read_control(each), std::string(each.string_or("why", ""))};
    for (const JsonValue fix : each.object_or_empty("fixes")) {
      trace.fixes[std::string(fix.key())] = fix.string();
    }
    for (const JsonValue offer : each.object_or_empty("offers")) {
      trace.offers[std::string(offer.key())] = offer.string();
    }
    if (const std::optional<JsonValue> cause = each.find("cause")) trace.cause = read_node(*cause, rig);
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

const SceneTrace* trace_of(const Rig& rig, const Finding& finding) {
  const std::map<NodeId, SceneTrace>& traces = rig.scene->clip(finding.clip_index).traces;
  const auto found = traces.find(finding.cause_id.index);
  return finding.cause_id.type == ScaleSource::Type::node && found != traces.end() ? &found->second : nullptr;
}

/// An added node's name is no other node's, and so can be replaced wherever it is written.
void rename_in(Finding& finding, const std::string& from, const std::string& to) {
  const auto rename = [&](std::string& text) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  };
  for (std::string* text : {&finding.cause, &finding.node, &finding.headline, &finding.fix}) rename(*text);
  for (std::string& name : finding.affected) rename(name);
  for (std::string& other : finding.other_fixes) rename(other);
  for (Detail& detail : finding.details) rename(detail.text);
}

void blame_scene_node(const Rig& rig, Finding& finding, NodeId owner) {
  const SceneTrace* trace = trace_of(rig, finding);
  const NodeId cause = trace != nullptr && trace->cause != no_id ? trace->cause : owner;
  rename_in(finding, rig.nodes[finding.cause_id.index].name, rig.nodes[cause].name);
  finding.cause_path = node_path(rig, cause);
  finding.remedies.clear();
  if (cause == owner) return;
  std::erase_if(finding.details, [](const Detail& detail) { return detail.kind == Detail::Kind::scale; });
}

/// Into the worse of the two.
void join_findings(Finding& kept, Finding other) {
  const auto gravity = [](const Finding& each) { return std::pair(each.severity, magnitude(each)); };
  const std::optional<double> displacement = std::max(kept.displacement, other.displacement);
  if (gravity(other) > gravity(kept)) std::swap(kept, other);
  kept.displacement = displacement;
  other.affected.push_back(other.node);
  std::erase(other.affected, kept.node);
  add_missing(kept.affected, other.affected);
  kept.frames.insert(kept.frames.end(), other.frames.begin(), other.frames.end());
  merge_frames(kept.frames);
}

}  // namespace

void attach_scene(Rig& rig, const Path& record, bool keeps_clips) {
  const JsonDocument document(read_file(record));
  const JsonValue root = document.root();
  const Path pictures = path_from_utf8(root.string_or("pictures", ""));
  const auto scene = std::make_shared<Scene>();
  scene->was_compared = root.at("compared").boolean();
  for (const JsonValue added : root.array_or_empty("added")) {
    const NodeId node = read_node(added.at("node"), rig);
    scene->owners[node] = read_node(added.at("owner"), rig);
    rig.nodes[node].stands_for_skinned_bone = added.boolean_or("stands_for_skinned_bone", false);
  }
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

void use_scene_names(const Rig& rig, std::vector<Finding>& findings) {
  if (!rig.scene || rig.scene->owners.empty()) return;
  const std::map<NodeId, NodeId>& owners = rig.scene->owners;
  std::map<std::tuple<std::string, std::string, std::optional<std::size_t>, std::string>, std::size_t> places;
  std::vector<Finding> told;
  for (Finding& finding : findings) {
    const auto found = owners.find(finding.cause_id.index);
    const bool is_added = finding.cause_id.type == ScaleSource::Type::node && found != owners.end();
    if (is_added) blame_scene_node(rig, finding, found->second);
    for (const auto& [node, owner] : owners) rename_in(finding, rig.nodes[node].name, rig.nodes[owner].name);
    const auto [place, is_first] = places.try_emplace(
        {finding.check, finding.kind, finding.clip_index, finding.cause_path}, told.size());
    if (is_first || !is_added) {
      told.push_back(std::move(finding));
    } else {
      join_findings(told[place->second], std::move(finding));
    }
  }
  findings = std::move(told);
}

void name_controls(const Rig& rig, std::vector<Finding>& findings) {
  if (!rig.scene) return;
  for (Finding& finding : findings) {
    finding.fixable = Fixable::no;  // `fix` edits no scene
    const SceneTrace* found = trace_of(rig, finding);
    if (found == nullptr) continue;
    const SceneTrace& trace = *found;
    finding.control = trace.control.name;
    finding.control_path = trace.control.path;
    if (!trace.why.empty()) finding.add(Detail::Kind::trace, "the scale comes from " + trace.why);
    if (const auto offer = trace.offers.find(finding.check); offer != trace.offers.end()) {
      finding.other_fixes.insert(finding.other_fixes.begin(), std::exchange(finding.fix, offer->second));
    }
    const auto fix = trace.fixes.find(trace.fixes.contains(finding.check) ? finding.check : "");
    if (fix == trace.fixes.end()) continue;
    finding.fix = fix->second;
    finding.other_fixes.clear();
    finding.remedies.clear();
  }
}

}  // namespace riglint
