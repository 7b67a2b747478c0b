#include "project/route_edits.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "formats/load.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Of an edit to keys: its clip, its property and its target.
struct KeyedIds {
  std::size_t& clip;
  Property property;
  std::uint32_t& target;
};

std::optional<KeyedIds> keyed_ids(Edit& edit) {
  if (auto* set = std::get_if<SetTrack>(&edit.change)) {
    return KeyedIds{set->clip, set->track.property, set->track.target};
  }
  if (auto* removal = std::get_if<RemoveTrack>(&edit.change)) {
    return KeyedIds{removal->clip, removal->property, removal->target};
  }
  return std::nullopt;
}

/// Every clip's keys rest on these, so each file that has any would have to change with the rig.
bool changes_the_skeleton(const Edit& edit) {
  return edit.kind() == Edit::Kind::set_rest || edit.kind() == Edit::Kind::add_leaf ||
         edit.kind() == Edit::Kind::change_inverse_binds;
}

EditRefusal refusal(std::string reason) { return {EditRefusal::Kind::storage, std::move(reason)}; }

NodeId namesake_in(const Rig& donor, const std::string& name) {
  if (const std::vector<NodeId> exact = find_nodes(donor, name); exact.size() == 1) return exact.front();
  const auto bare_name = [](const Node& node) { return without_namespace(node.name); };
  if (std::ranges::count(donor.nodes, without_namespace(name), bare_name) != 1) return no_id;
  return static_cast<NodeId>(std::ranges::find(donor.nodes, without_namespace(name), bare_name) -
                             donor.nodes.begin());
}

/// Keys go over as they are. Where the two rigs differ in units or axes, the proof finds them wrong.
EditResult edit_clip_file(const Files& files, const Path& file, const ClipHomes& homes, const Rig& rig,
                          std::vector<Edit> edits) {
  Rig same_nodes = rig;
  if (load_clip_file(files, file, same_nodes)) {
    same_nodes.origin.format = FileFormat::native;
    for (const auto& [index, home] : homes.borrowed) same_nodes.clips[index].name = home.source.name;
    return edit_rig_file(files, file, same_nodes, edits);
  }
  const Rig donor = load_rig(files, file);
  if (edit_kinds(donor.origin.format).empty()) {
    return refusal(fmt::format("its clip is in {}, whose format is not rewritten", path_text(file)));
  }
  for (Edit& edit : edits) {
    const std::optional<KeyedIds> ids = keyed_ids(edit);
    if (!ids) continue;
    const auto clip = std::ranges::find(donor.clips, homes.borrowed.at(ids->clip).source.name, &Clip::name);
    ids->clip = static_cast<std::size_t>(clip - donor.clips.begin());
    ids->target =
        ids->property == Property::parameter ? no_id : namesake_in(donor, rig.nodes[ids->target].name);
    if (clip == donor.clips.end() || ids->target == no_id) {
      return refusal(fmt::format("{} has no place to {}", path_text(file), edit.text));
    }
  }
  return edit_rig_file(files, file, donor, edits);
}

}  // namespace

EditResult route_edits(const Files& files, const EditRoutes& routes, const Rig& rig,
                       std::span<const Edit> edits) {
  const ClipHomes& homes = routes.clips;
  std::vector<Edit> own;
  std::map<Path, std::vector<Edit>> by_clip_file;
  for (Edit edit : edits) {
    const std::optional<KeyedIds> ids = keyed_ids(edit);
    if (changes_the_skeleton(edit) && !homes.borrowed.empty()) {
      return refusal(fmt::format("the rig itself would have to change, under the clips in {}",
                                 path_text(homes.borrowed.begin()->second.file)));
    }
    if (!ids && homes.hides_own) {
      return refusal(
          "the rig itself would have to change, under its own clips, which --clips-from leaves out");
    }
    const auto home = ids ? homes.borrowed.find(ids->clip) : homes.borrowed.end();
    (home == homes.borrowed.end() ? own : by_clip_file[home->second.file]).push_back(std::move(edit));
  }
  EditResult result = edit_rig_file(files, routes.rig_file, rig, own, routes.read_options);
  for (auto& [file, its_edits] : by_clip_file) {
    auto* edited = std::get_if<std::vector<EditedFile>>(&result);
    if (edited == nullptr) break;
    if (!routes.writes_clip_files && absolute_path(file) != absolute_path(routes.rig_file)) {
      return refusal(fmt::format("its clip is in {}, which only --in-place rewrites", path_text(file)));
    }
    EditResult more = edit_clip_file(files, file, homes, rig, std::move(its_edits));
    if (std::holds_alternative<EditRefusal>(more)) return more;
    std::ranges::move(std::get<std::vector<EditedFile>>(more), std::back_inserter(*edited));
  }
  const auto* changed = std::get_if<std::vector<EditedFile>>(&result);
  if (changed == nullptr || !routes.writes_clip_files) return result;
  for (const EditedFile& file : *changed) {
    if (absolute_path(file.path) == absolute_path(routes.rig_file)) continue;
    if (const std::optional<Path> other = routes.other_user(file.path)) {
      return refusal(fmt::format("its clip is in {}, and new keys there would move {} too",
                                 path_text(file.path), path_text(*other)));
    }
  }
  return result;
}

}  // namespace riglint
