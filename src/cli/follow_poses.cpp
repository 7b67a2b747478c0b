#include "cli/follow_poses.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "cli/terminal.hpp"
#include "formats/editor.hpp"
#include "formats/load.hpp"
#include "repair/correspondence.hpp"
#include "repair/scene/follow_scene.hpp"
#include "report/json_text.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/overlay_files.hpp"
#include "support/write_files.hpp"

namespace riglint {
namespace {

std::vector<NodeId> node_list(JsonValue json, const Rig& rig) {
  std::vector<NodeId> nodes;
  nodes.reserve(json.size());
  for (const JsonValue each : json) {
    nodes.push_back(static_cast<NodeId>(each.index(rig.nodes.size(), "node")));
  }
  if (!std::ranges::is_sorted(nodes)) json.fail("expected nodes in their order");
  return nodes;
}

/// Takes it off the front of `floats`. Each matrix is four columns of three.
ShownPose take_pose(std::string_view& floats, std::size_t node_count) {
  ShownPose pose(node_count);
  for (Affine& world : pose) {
    std::array<Vec3f, 4> columns{};
    if (floats.size() < sizeof columns) fail(ErrorCode::malformed, "the file of matrices ends too soon");
    std::memcpy(columns.data(), floats.data(), sizeof columns);
    floats.remove_prefix(sizeof columns);
    world = {{Vec3{columns[0]}, Vec3{columns[1]}, Vec3{columns[2]}}, Vec3{columns[3]}};
  }
  return pose;
}

ShownPoses read_shown(const Path& file, const Rig& rig) {
  const JsonDocument document(read_file(file));
  const JsonValue root = document.root();
  const std::string bytes = read_file(path_from_utf8(root.at("matrices").string()));
  std::string_view floats = bytes;
  ShownPoses shown{root.at("fps").number(), node_list(root.at("nodes"), rig),
                   node_list(root.at("skewed"), rig)};
  const auto require_shown = [&](JsonValue json, const std::vector<NodeId>& nodes) {
    if (!std::ranges::includes(shown.nodes, nodes)) json.fail("a node has no matrices");
  };
  require_shown(root.at("skewed"), shown.skewed);
  shown.bones = node_list(root.array_or_empty("bones"), rig);
  if (const auto axis = root.find("bone_axis")) shown.bone_axis = static_cast<int>(axis->index(3, "axis"));
  shown.rest = take_pose(floats, shown.nodes.size());
  for (const JsonValue each : root.at("clips")) {
    ShownClip& clip = shown.clips.emplace_back();
    clip.clip = each.at("clip").index(rig.clips.size(), "clip");
    clip.first_frame = static_cast<int>(std::clamp(each.at("first").number(), -1e9, 1e9));
    clip.moved = node_list(each.at("moved"), rig);
    require_shown(each.at("moved"), clip.moved);
    if (each.at("frames").count() == 0) each.fail("it has no frames");
    while (clip.frames.size() < each.at("frames").count()) {
      clip.frames.push_back(take_pose(floats, shown.nodes.size()));
    }
  }
  return shown;
}

}  // namespace

ExitStatus run_follow(const FollowArguments& arguments) {
  const Path path = path_from_utf8(arguments.file);
  OverlayFiles files(disk_files());
  const Rig exported = load_rig(files, path);
  const auto edit = [&](const Rig& rig, std::span<const Edit> edits) {
    if (edits.empty()) return rig;
    EditResult result = edit_rig_file(files, path, rig, edits);
    if (const auto* refusal = std::get_if<EditRefusal>(&result)) {
      fail(ErrorCode::unsupported, "{}", refusal->reason);
    }
    for (EditedFile& file : std::get<std::vector<EditedFile>>(result)) {
      files.put(file.path, std::move(file.bytes));
    }
    return load_rig(files, path);
  };
  ThreadPool pool(1);
  const Rig repaired = follow_scene(exported, read_shown(path_from_utf8(arguments.poses), exported),
                                    edit_kinds(exported.origin()), edit, pool);
  write_file(path_from_utf8(arguments.output), files.open(path).read());

  const Correspondence same(exported, repaired);
  Json added = Json::array();
  for (NodeId node = 0; node < repaired.nodes.size(); ++node) {
    if (same.is_new(node)) added.push_back({{"node", node}, {"owner", same.nodes.at(same.nodes_back[node])}});
  }
  print_output(json_text(added));
  return exit_passed;
}

}  // namespace riglint
