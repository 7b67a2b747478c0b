#include "project/route_edits.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "formats/load.hpp"
#include "repair/renumber.hpp"
#include "simulate/borrow/match.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Every clip's keys rest on these, so each clip file changes with the rig.
bool changes_the_skeleton(const Edit& edit) {
  return edit.kind() == Edit::Kind::set_rest || edit.kind() == Edit::Kind::add_leaf ||
         edit.kind() == Edit::Kind::change_inverse_binds;
}

EditRefusal refusal(std::string reason) { return {EditRefusal::Kind::storage, std::move(reason)}; }

/// Puts edits in the numbers of a clip file, which has its own copy of the skeleton. Keys go over as they
/// are: where the two differ in units or axes, the proof finds them wrong.
class DonorEdits {
 public:
  DonorEdits(const Rig& rig, const Rig& donor, const ClipHomes& homes)
      : rig_(rig), donor_(donor), homes_(homes), donor_nodes_(rig.nodes.size(), no_id) {
    const std::vector<NodeId> rig_nodes = borrow::match_nodes(rig, donor);
    for (NodeId id = 0; id < rig_nodes.size(); ++id) {
      if (rig_nodes[id] != no_id) donor_nodes_[rig_nodes[id]] = id;
    }
  }

  /// Returns false for keys that the file has no place for.
  bool add(Edit edit) {
    bool fits = true;
    const auto checked = [&](std::uint32_t index) {
      fits &= index != no_id;
      return index;
    };
    const bool is_keys = clip_of(edit).has_value();
    renumber(edit,
             {.node = [&](NodeId id) { return checked(is_keys ? node_or_new_leaf(id) : donor_nodes_[id]); },
              .clip = [&](std::uint32_t index) { return checked(clip_in_donor(index)); },
              .parameter = [&](ParameterId /*id*/) { return checked(no_id); }});
    if (edit.kind() == Edit::Kind::add_leaf) donor_nodes_.push_back(fits ? next_leaf() : no_id);
    if (fits) edits.push_back(std::move(edit));
    return fits || !is_keys;
  }

  std::vector<Edit> edits;

 private:
  NodeId next_leaf() { return static_cast<NodeId>(donor_.nodes.size() + leaf_count_++); }

  /// An earlier repair may have given the rig a leaf for which this file had no use until now.
  NodeId node_or_new_leaf(NodeId id) {
    if (donor_nodes_[id] != no_id || id >= rig_.nodes.size()) return donor_nodes_[id];
    const Node& node = rig_.nodes[id];
    if (node.parent == no_id || donor_nodes_[node.parent] == no_id || node.rest.translation != Vec3{0.0} ||
        std::ranges::count(rig_.nodes, id, &Node::parent) > 0) {
      return no_id;
    }
    edits.push_back({AddLeaf{donor_nodes_[node.parent], node.name, node.rest.rotation, node.rest.scale},
                     "add " + node.name});
    return donor_nodes_[id] = next_leaf();
  }

  [[nodiscard]] std::uint32_t clip_in_donor(std::size_t index) const {
    const ClipSource& source = homes_.borrowed.at(index).source;
    int namesakes = 0;
    for (std::uint32_t i = 0; i < donor_.clips.size(); ++i) {
      if (donor_.clips[i].name == source.name && namesakes++ == source.namesakes_before) return i;
    }
    return no_id;
  }

  const Rig& rig_;
  const Rig& donor_;
  const ClipHomes& homes_;
  std::vector<NodeId> donor_nodes_;  // by the rig's node, and then by its new leaf
  std::size_t leaf_count_ = 0;
};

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
  DonorEdits for_donor(rig, donor, homes);
  for (Edit& edit : edits) {
    const std::string text = edit.text;
    if (!for_donor.add(std::move(edit)))
      return refusal(fmt::format("{} has no place to {}", path_text(file), text));
  }
  return edit_rig_file(files, file, donor, for_donor.edits);
}

std::optional<EditRefusal> refuse_shared(const EditRoutes& routes, const EditResult& result) {
  const auto* changed = std::get_if<std::vector<EditedFile>>(&result);
  if (changed == nullptr || !routes.writes_clip_files) return std::nullopt;
  for (const EditedFile& file : *changed) {
    if (absolute_path(file.path) == absolute_path(routes.rig_file)) continue;
    if (const std::optional<Path> other = routes.other_user(file.path)) {
      return refusal(fmt::format("its clip is in {}, and new keys there would move {} too",
                                 path_text(file.path), path_text(*other)));
    }
  }
  return std::nullopt;
}

}  // namespace

EditResult route_edits(const Files& files, const EditRoutes& routes, const Rig& rig,
                       std::span<const Edit> edits, std::span<const std::size_t> needed) {
  const ClipHomes& homes = routes.clips;
  const auto file_of = [&](std::optional<std::size_t> clip) -> const Path* {
    const auto home = clip ? homes.borrowed.find(*clip) : homes.borrowed.end();
    return home == homes.borrowed.end() ? nullptr : &home->second.file;
  };
  std::vector<Edit> own;
  std::map<Path, std::vector<Edit>> by_clip_file;
  for (const Edit& edit : edits) {
    if (const Path* file = file_of(clip_of(edit))) by_clip_file.try_emplace(*file);
  }
  for (const Edit& edit : edits) {
    if (!clip_of(edit) && homes.hides_own) {
      return refusal(
          "the rig itself would have to change, under its own clips, which --clips-from leaves out");
    }
    const Path* file = file_of(clip_of(edit));
    (file == nullptr ? own : by_clip_file[*file]).push_back(edit);
    if (!changes_the_skeleton(edit)) continue;
    for (auto& [each_file, its_edits] : by_clip_file) its_edits.push_back(edit);
  }
  EditResult result = edit_rig_file(files, routes.rig_file, rig, own, routes.read_options);
  if (const auto shared = refuse_shared(routes, result)) return *shared;
  for (auto& [file, its_edits] : by_clip_file) {
    auto* edited = std::get_if<std::vector<EditedFile>>(&result);
    if (edited == nullptr) break;
    EditResult more =
        routes.writes_clip_files || absolute_path(file) == absolute_path(routes.rig_file)
            ? edit_clip_file(files, file, homes, rig, std::move(its_edits))
            : refusal(fmt::format("its clip is in {}, which only --in-place rewrites", path_text(file)));
    if (const auto shared = refuse_shared(routes, more)) more = *shared;
    if (auto* written = std::get_if<std::vector<EditedFile>>(&more)) {
      std::ranges::move(*written, std::back_inserter(*edited));
      continue;
    }
    const auto is_here = [&, &file = file](std::size_t clip) {
      return file_of(clip) != nullptr && *file_of(clip) == file;
    };
    if (std::ranges::any_of(needed, is_here)) return more;
  }
  return result;
}

}  // namespace riglint
