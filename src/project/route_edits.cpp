#include "project/route_edits.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "formats/load.hpp"
#include "project/find/shown_paths.hpp"
#include "project/scenes/instances.hpp"
#include "repair/renumber.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "simulate/borrow/match.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

EditRefusal refusal(std::string reason) { return {EditRefusal::Kind::storage, std::move(reason)}; }

/// Whether a file has its own copy of the skeleton that the rig takes from another.
bool is_clip_file(const Rig& rig, std::uint32_t document) {
  return rig.documents[document].role == Document::Role::linked || (document == 0 && rig.has_borrowed_mesh());
}

bool changes_skeleton(const Edit& edit) {
  const Edit::Kind kind = edit.kind();
  return kind == Edit::Kind::set_rest || kind == Edit::Kind::add_leaf ||
         kind == Edit::Kind::change_inverse_binds;
}

/// The places of a rig's nodes, and then of the leaves that some edits add, each in its parent's file.
std::vector<Place> places_with_leaves(const Rig& rig, std::span<const Edit> edits) {
  std::vector<Place> places;
  for (const Node& node : rig.nodes) places.push_back(node.place);
  for (const Edit& edit : edits) {
    if (const auto* leaf = std::get_if<AddLeaf>(&edit.change)) places.push_back(places[leaf->parent]);
  }
  return places;
}

std::uint32_t document_for(const Rig& rig, std::span<const Place> node_places, const Edit& edit) {
  return std::visit(
      [&](const auto& change) {
        if constexpr (requires { change.clip; }) {
          return rig.clips[change.clip].place.document;
        } else if constexpr (requires { change.deformer; }) {
          return rig.deformers[change.deformer].place.document;
        } else if constexpr (requires { change.parent; }) {
          return node_places[change.parent].document;
        } else {
          return node_places[change.node].document;
        }
      },
      edit.change);
}

/// Puts edits in the numbers of the rig that one file reads as. What came from that file is found by its
/// place. A clip file has its own copy of the skeleton, which is matched by name as it was for playing; keys
/// go over as they are, and where the two differ in units or axes, the proof finds them wrong.
class FileEdits {
 public:
  /// `own` may be `rig` itself, for a file whose editor can work with that.
  FileEdits(const Rig& rig, std::uint32_t document, const Rig& own)
      : rig_(rig), own_(own), document_(document), nodes_(rig.nodes.size(), no_id) {
    if (is_same_rig()) {
      for (NodeId id = 0; id < nodes_.size(); ++id) nodes_[id] = id;
    } else if (is_clip_file(rig, document)) {
      const std::vector<NodeId> rig_nodes = borrow::match_nodes(rig, own);
      for (NodeId id = 0; id < rig_nodes.size(); ++id) {
        if (rig_nodes[id] != no_id) nodes_[rig_nodes[id]] = id;
      }
    } else {
      for (NodeId id = 0; id < nodes_.size(); ++id) nodes_[id] = by_place(own.nodes, rig.nodes[id].place);
    }
  }

  /// Takes every edit of the list, so as to count its leaves. Returns false for keys that have no place here.
  bool add(Edit edit, bool is_for_this_file) {
    bool fits = is_for_this_file;
    const auto checked = [&](std::uint32_t index) {
      fits &= index != no_id;
      return index;
    };
    const bool is_keys = clip_of(edit).has_value();
    if (fits) {
      renumber(
          edit,
          {.node = [&](NodeId id) { return checked(is_keys ? node_or_new_leaf(id) : nodes_[id]); },
           .clip = [&](std::uint32_t id) { return checked(is_same_rig() ? id : rig_.clips[id].place.index); },
           .parameter = [&](ParameterId id) { return checked(is_same_rig() ? id : parameter(id)); },
           .deformer =
               [&](std::uint32_t id) { return is_same_rig() ? id : rig_.deformers[id].place.index; }});
    }
    if (edit.kind() == Edit::Kind::add_leaf) nodes_.push_back(fits ? next_leaf() : no_id);
    if (fits) edits.push_back(std::move(edit));
    return fits || !is_keys || !is_for_this_file;
  }

  /// The node whose angles an edit keys, if the same angles mean another turn in this file.
  [[nodiscard]] const Node* turned_otherwise(const Edit& edit) const {
    const auto* keys = std::get_if<SetTrack>(&edit.change);
    if (keys == nullptr || keys->track.property != Property::euler_deg) return nullptr;
    const NodeId id = keys->track.target;
    if (id >= rig_.nodes.size() || nodes_[id] >= own_.nodes.size() || !is_clip_file(rig_, document_)) {
      return nullptr;
    }
    const auto pivots_of = [](const Rig& rig, NodeId node) {
      return rig.nodes[node].pivots == no_id ? Pivots{} : rig.pivots[rig.nodes[node].pivots];
    };
    const Pivots there = pivots_of(rig_, id);
    const Pivots here = pivots_of(own_, nodes_[id]);
    constexpr double rounding_deg = 0.01;
    const bool is_alike = glm::distance(there.pre_rotation_deg, here.pre_rotation_deg) < rounding_deg &&
                          glm::distance(there.post_rotation_deg, here.post_rotation_deg) < rounding_deg;
    return is_alike ? nullptr : &rig_.nodes[id];
  }

  std::vector<Edit> edits;

 private:
  [[nodiscard]] bool is_same_rig() const { return &own_ == &rig_; }
  NodeId next_leaf() { return static_cast<NodeId>(own_.nodes.size() + leaf_count_++); }

  [[nodiscard]] NodeId by_place(const std::vector<Node>& nodes, const Place& place) const {
    if (place.document != document_) return no_id;
    const auto found = std::ranges::find_if(
        nodes, [&](const Node& node) { return node.place.document == 0 && node.place.index == place.index; });
    return found == nodes.end() ? no_id : static_cast<NodeId>(found - nodes.begin());
  }

  [[nodiscard]] ParameterId parameter(ParameterId id) const {
    return borrow::match_parameters(own_, rig_)[id];
  }

  /// An earlier repair may have given the rig a leaf for which a clip file had no use until now.
  NodeId node_or_new_leaf(NodeId id) {
    if (nodes_[id] != no_id || id >= rig_.nodes.size()) return nodes_[id];
    const Node& node = rig_.nodes[id];
    if (node.parent == no_id || nodes_[node.parent] == no_id || node.rest.translation != Vec3{0.0} ||
        std::ranges::count(rig_.nodes, id, &Node::parent) > 0) {
      return no_id;
    }
    edits.push_back({AddLeaf{nodes_[node.parent], node.name, quat_from_rotation(rest_local(rig_, id).turn),
                             node.rest.scale, joint_point(rig_, id)},
                     "add " + node.name});
    return nodes_[id] = next_leaf();
  }

  const Rig& rig_;
  const Rig& own_;
  std::uint32_t document_;
  std::vector<NodeId> nodes_;  // by the rig's node, and then by its new leaf
  std::size_t leaf_count_ = 0;
};

class Router {
 public:
  Router(const Files& files, const EditRoutes& routes, const Rig& rig, std::span<const Edit> edits)
      : files_(files), routes_(routes), rig_(rig), edits_(edits) {
    const std::vector<Place> node_places = places_with_leaves(rig, edits);
    for (const Edit& edit : edits) documents_.push_back(document_for(rig, node_places, edit));
  }

  [[nodiscard]] std::set<std::uint32_t> documents() const { return {documents_.begin(), documents_.end()}; }

  [[nodiscard]] EditResult edit(std::uint32_t index) const {
    const Document& document = rig_.documents[index];
    const Path file = path_from_utf8(document.path);
    if (document.role == Document::Role::settings) {
      return refusal(fmt::format("the edit belongs in {}, which is not rewritten", document.path));
    }
    if (document.role == Document::Role::mesh) {
      return refusal(fmt::format("the edit belongs in {}; {}", document.path,
                                 routes_.is_of_a_family ? "--in-place repairs the two together"
                                                        : "link the two with clips_from, and repair that"));
    }
    if (document.has_unread_clips) {
      return refusal(
          "the rig itself would have to change, under its own clips, which --clips-from leaves out");
    }
    if (absolute_path(file) != absolute_path(path_from_utf8(rig_.documents.front().path))) {
      if (document.role == Document::Role::linked && !routes_.writes_clip_files) {
        return refusal(fmt::format("its clip is in {}, which only --in-place rewrites", document.path));
      }
      if (const std::optional<Path> other =
              routes_.writes_clip_files ? routes_.other_user(file) : std::nullopt) {
        return refusal(fmt::format("its clip is in {}, and new keys there would move {} too", document.path,
                                   path_text(*other)));
      }
    }
    if (index == 0 && !rig_.has_borrowed_mesh()) return edit_as(index, rig_, rig_, routes_.read_options);
    Rig same_nodes = rig_;
    if (!load_clip_file(files_, file, same_nodes)) {
      const Rig own = load_rig(files_, file);
      return edit_as(index, own, own, {});
    }
    // It names the rig's nodes, and has none.
    for (Clip& clip : same_nodes.clips) clip.name = clip.name_in_file();
    return edit_as(index, rig_, same_nodes, {});
  }

 private:
  [[nodiscard]] EditResult edit_as(std::uint32_t index, const Rig& numbered_as, const Rig& shown,
                                   const ReadOptions& options) const {
    const Document& document = rig_.documents[index];
    FileEdits mine(rig_, index, numbered_as);
    for (std::size_t i = 0; i < edits_.size(); ++i) {
      if (const Node* node = documents_[i] == index ? mine.turned_otherwise(edits_[i]) : nullptr) {
        return refusal(
            fmt::format("{} gives {} another joint orientation than its mesh does; export both from one rig",
                        document.path, node->name));
      }
      // A clip file's keys rest on the skeleton, so its own copy of that changes too.
      const bool follows_skeleton = document.role == Document::Role::linked && changes_skeleton(edits_[i]);
      if (!mine.add(edits_[i], documents_[i] == index || follows_skeleton)) {
        return refusal(fmt::format("{} has no place to {}", document.path, edits_[i].text));
      }
    }
    return edit_rig_file(files_, path_from_utf8(document.path), shown, mine.edits, options);
  }

  const Files& files_;
  const EditRoutes& routes_;
  const Rig& rig_;
  std::span<const Edit> edits_;
  std::vector<std::uint32_t> documents_;  // by edit
};

/// Copies of a figure play one clip and are written in one place, so their edits are one.
std::vector<Edit> each_once(const Rig& rig, std::span<const Edit> edits) {
  // Later edits know a leaf by how many came before it.
  if (std::ranges::count(edits, Edit::Kind::add_leaf, &Edit::kind) > 0) return {edits.begin(), edits.end()};
  const Instances instances(rig);
  std::set<std::string> made;
  std::vector<Edit> kept;
  for (const Edit& edit : edits) {
    std::string key = std::to_string(edit.change.index());
    const auto add_place = [&](const Place& at) {
      key += fmt::format(" {}:{}:{}", at.document, at.index, at.line);
    };
    const std::optional<std::size_t> clip = clip_of(edit);
    if (clip) add_place(rig.clips[*clip].place);
    const auto add_node = [&](NodeId node) {
      const NodeId owner = clip ? rig.clips[*clip].owner : no_id;
      if (owner != no_id && instances.holds(owner, node)) {
        key += ' ' + instances.path_below(owner, node);
      } else {
        add_place(rig.nodes[node].place);
        key += rig.nodes[node].place.document == 0 ? node_path(rig, node) : rig.nodes[node].name;
      }
      return node;
    };
    Edit copy = edit;
    renumber(copy, {.node = add_node, .parameter = [&](ParameterId id) {
                      key += fmt::format(" #{}", id);
                      return id;
                    }});
    std::visit(
        [&](const auto& change) {
          if constexpr (requires { change.track; }) {
            key +=
                fmt::format(" {} {}", static_cast<int>(change.track.property), change.track.first_component);
          } else if constexpr (requires { change.property; }) {
            key += fmt::format(" {}", static_cast<int>(change.property));
          }
        },
        edit.change);
    if (made.insert(std::move(key)).second) kept.push_back(edit);
  }
  return kept;
}

/// A scene's editor knows where each value is written, which an override may decide.
EditResult edit_scene(const Files& files, const EditRoutes& routes, const Rig& rig,
                      std::span<const Edit> edits) {
  const Path scene = path_from_utf8(rig.documents.front().path);
  for (const std::uint32_t index : Router(files, routes, rig, edits).documents()) {
    if (const Document& document = rig.documents[index]; document.role != Document::Role::own) {
      return refusal(
          fmt::format("the edit belongs in {}, which is not rewritten for a scene", document.path));
    }
  }
  EditResult result = edit_rig_file(files, scene, rig, each_once(rig, edits), routes.read_options);
  auto* edited = std::get_if<std::vector<EditedFile>>(&result);
  if (edited == nullptr) return result;
  for (EditedFile& file : *edited) {
    if (absolute_path(file.path) == absolute_path(scene)) continue;
    file.path = shown_as(scene, file.path);
    if (!routes.writes_clip_files) {
      return refusal(
          fmt::format("the edit belongs in {}, which only --in-place rewrites", path_as_shown(file.path)));
    }
  }
  return result;
}

}  // namespace

EditResult route_edits(const Files& files, const EditRoutes& routes, const Rig& rig,
                       std::span<const Edit> edits, std::span<const std::size_t> needed) {
  if (rig.is_engine_scene()) return edit_scene(files, routes, rig, edits);
  const Router router(files, routes, rig, edits);
  std::vector<EditedFile> edited;
  std::set<std::uint32_t> documents = router.documents();
  const auto is_of_family = [&](std::uint32_t document) {
    return routes.family.files.contains(absolute_path(path_from_utf8(rig.documents[document].path)));
  };
  if (std::ranges::any_of(edits, changes_skeleton)) {
    if (!routes.family.why_skeleton_stays.empty()) return refusal(routes.family.why_skeleton_stays);
    for (std::uint32_t document = 0; document < rig.documents.size(); ++document) {
      if (is_of_family(document)) documents.insert(document);
    }
  }
  // A clip file has no place for the keys of a leaf that its mesh cannot be given, but that is not the cause.
  for (const std::uint32_t document : documents) {
    if (rig.documents[document].role == Document::Role::mesh) return router.edit(document);
  }
  for (const std::uint32_t document : documents) {
    EditResult result = router.edit(document);
    if (auto* written = std::get_if<std::vector<EditedFile>>(&result)) {
      std::ranges::move(*written, std::back_inserter(edited));
    } else if (rig.documents[document].role != Document::Role::linked || is_of_family(document) ||
               std::ranges::any_of(
                   needed, [&](std::size_t clip) { return rig.clips[clip].place.document == document; })) {
      return result;
    }
  }
  return edited;
}

}  // namespace riglint
