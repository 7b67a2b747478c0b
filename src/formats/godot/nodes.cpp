// A rig's node has one parent, which moves it. In Godot that is mostly the parent in the tree, but may be
// nothing, a bone or a RemoteTransform. Such a node keeps its path through `Node::listed_under`.
#include <algorithm>
#include <array>
#include <cmath>

#include "formats/godot/scene.hpp"
#include "formats/godot/values.hpp"
#include "rig/finish.hpp"
#include "support/capacity.hpp"

namespace riglint::godot {
namespace {

bool has_transform(const TreeNode& node) { return node.space == Space::flat || node.space == Space::solid; }

void read_flat_transform(const TreeNode& written, Node& node) {
  constexpr double least_scale = 1e-5;
  node.euler_order = EulerOrder::xyz;
  node.rest.translation = vec3_of(written.find("position"), Vec3{0.0});
  node.rest.euler_deg.z =
      written.find("rotation_degrees").number(to_degrees(written.find("rotation").number()));
  node.rest.skew_deg.y = to_degrees(written.find("skew").number());
  node.rest.scale = vec3_of(written.find("scale"), Vec3{1.0});
  for (const int axis : {0, 1}) {
    if (std::abs(node.rest.scale[axis]) < least_scale) node.rest.scale[axis] = least_scale;
  }
}

void read_solid_transform(const LoadedScene& scene, TreeId id, Node& node) {
  const TreeNode& written = scene.tree.nodes[id];
  if (written.imported != nullptr) {
    node.rest = written.imported->rest;
    node.baked_axes = written.imported->baked_axes;
    node.bind_scale = written.imported->bind_scale;
  }
  if (const Value transform = written.find("transform")) {
    const Affine matrix = affine_of(transform.numbers());
    node.rest = split_transform(matrix);
    node.bind_scale.reset();
    node.baked_axes.reset();
    const Mat3 axes = scale_columns(matrix.linear, 1.0 / node.rest.scale);
    constexpr double rounding_deg = 0.001;
    if (is_finite(Affine{axes}) && skew_deg(axes) > rounding_deg) {
      node.baked_axes = glm::transpose(rotation_from_quat(node.rest.rotation)) * axes;
    }
  }
  node.rest.translation = vec3_of(written.find("position"), node.rest.translation);
  node.rest.scale = vec3_of(written.find("scale"), node.rest.scale);

  // Godot names an order by its matrices, the last of which acts first.
  constexpr std::array orders{EulerOrder::zyx, EulerOrder::yzx, EulerOrder::zxy,
                              EulerOrder::xzy, EulerOrder::yxz, EulerOrder::xyz};
  const EulerOrder order = orders[std::clamp(whole_number(written.find("rotation_order").number(2)), 0, 5)];
  if (const Value angles = written.find("rotation")) {
    node.rest.rotation =
        quat_from_rotation(rotation_from_euler(to_degrees(1) * vec3_of(angles, Vec3{0.0}), order));
  }
  if (scene.is_keyed(id, "rotation") || scene.is_keyed(id, "rotation_degrees")) {
    node.euler_order = order;
    node.rest.euler_deg = euler_deg_from_rotation(rotation_from_quat(node.rest.rotation), order);
  }
  // Setting either makes Godot build the matrix again, without its shear.
  if (node.euler_order || scene.is_keyed(id, "quaternion") || scene.is_keyed(id, "scale")) {
    node.baked_axes.reset();
  }
}

/// The outermost section that shapes the node. Only placing an instance does not.
FileSection section_to_edit(const TreeNode& node) {
  for (std::size_t i = node.sections.size(); i-- > 1;) {
    const FileSection& each = node.sections[i];
    if (each.find("scale") || each.find("skew") || each.find("offset") || each.find("centered") ||
        (!each.section->attribute("instance") &&
         (each.find("position") || each.find("rotation") || each.find("transform")))) {
      return each;
    }
  }
  return node.sections.empty() ? FileSection{} : node.sections.front();
}

class NodeMaker {
 public:
  explicit NodeMaker(LoadedScene& scene)
      : scene_(scene), tree_(scene.tree.nodes), movers_(tree_.size(), no_id), drivers_(tree_.size(), no_id) {}

  void add_all() {
    const auto first = std::ranges::find_if(tree_, has_transform);
    if (first == tree_.end() || first->space == Space::flat) {
      scene_.rig.dimensions = 2;
      scene_.rig.up = {0, -1, 0};
      scene_.rig.front = {0, 0, -1};
    }
    scene_.rig_nodes.assign(tree_.size(), no_id);
    scene_.offset_nodes.assign(tree_.size(), no_id);
    scene_.is_driven.assign(tree_.size(), false);
    const std::vector<bool> is_wanted = wanted_nodes();
    find_movers(is_wanted);
    for (TreeId id = 0; id < tree_.size(); ++id) {
      if (!has_transform(tree_[id])) continue;
      if (tree_[id].type.starts_with("RemoteTransform")) follow_remote(id);
      if (tree_[id].type == "BoneAttachment3D") follow_bone(id);
    }
    for (const TreeId id : parents_first(movers_, [&](TreeId each) { return tree_[each].name; })) {
      if (is_wanted[id]) add(id);
    }
  }

 private:
  /// Timers, sounds and the like only lengthen the list.
  [[nodiscard]] std::vector<bool> wanted_nodes() const {
    std::vector<bool> is_wanted(tree_.size());
    is_wanted[0] = true;
    for (const PlayedClip& clip : scene_.clips) is_wanted[clip.player] = true;
    for (std::size_t id = tree_.size(); id-- > 1;) {
      if (has_transform(tree_[id])) is_wanted[id] = true;
      if (is_wanted[id] && tree_[id].space != Space::ui) is_wanted[tree_[id].parent] = true;
    }
    return is_wanted;
  }

  void find_movers(const std::vector<bool>& is_wanted) {
    // A node with no transform breaks the chain. It may stay as a parent where nothing above it could move.
    std::vector<bool> can_move(tree_.size());
    std::vector<std::uint32_t> depths(tree_.size());
    for (TreeId id = 0; id < tree_.size(); ++id) {
      const TreeNode& node = tree_[id];
      can_move[id] = has_transform(node) || (id > 0 && can_move[node.parent]);
      if (id == 0) continue;
      capacity::require(depths[id] = depths[node.parent] + 1, capacity::hierarchy_depth, node.name);
      const bool follows = !has_transform(node) || !can_move[node.parent] ||
                           (tree_[node.parent].space == node.space && !node.find("top_level").flag());
      if (follows && is_wanted[node.parent]) movers_[id] = node.parent;
    }
  }

  void follow_bone(TreeId id) {
    const TreeNode& node = tree_[id];
    const TreeId skeleton = node.find("use_external_skeleton").flag()
                                ? scene_.tree.find(id, node.find("external_skeleton").string())
                                : node.parent;
    const TreeId bone = scene_.tree.bone(skeleton, node.find("bone_name").string());
    if (bone != no_id && can_follow(id, bone)) movers_[id] = drivers_[id] = bone;
  }

  [[nodiscard]] bool can_follow(TreeId node, TreeId mover) const {
    if (node == 0 || tree_[node].space != tree_[mover].space) return false;
    while (mover != no_id && mover != node) mover = movers_[mover];
    return mover == no_id;
  }

  void follow_remote(TreeId id) {
    const TreeNode& remote = tree_[id];
    const TreeId target = scene_.tree.find(id, remote.find("remote_path").string());
    if (target == no_id || !can_follow(target, id)) return;
    const bool gives_scale = remote.find("update_scale").flag(true);
    if (remote.find("use_global_coordinates").flag(true) && remote.find("update_position").flag(true) &&
        (remote.find("update_rotation").flag(true) || !gives_scale)) {
      movers_[target] = drivers_[target] = id;
    } else if (!tree_[target].type.starts_with("Camera")) {
      scene_.loader.leave_out("a RemoteTransform that is local, or gives no position or no rotation",
                              remote.name);
    }
  }

  /// A driven node keeps what it is not given, as its own parents have it at rest.
  void drive(TreeId id, Node& node) const {
    const TreeNode& driver = tree_[drivers_[id]];
    const bool takes_rotation = driver.is_bone || driver.find("update_rotation").flag(true);
    const bool takes_scale = driver.is_bone || driver.find("update_scale").flag(true);
    scene_.is_driven[id] = true;
    node.rest.translation = Vec3{0.0};
    if (takes_rotation) {
      node.rest = {.scale = takes_scale ? Vec3{1.0} : node.rest.scale};
      node.baked_axes.reset();
    }
    if (takes_scale) return;
    node.rest.inherit = takes_rotation ? Inherit::no_scale : Inherit::translation_only;
    for (TreeId above = tree_[id].parent; above != no_id && tree_[above].space == Space::flat;
         above = tree_[above].parent) {
      Node parent;
      read_flat_transform(tree_[above], parent);
      node.rest.scale *= parent.rest.scale;
      if (!takes_rotation) node.rest.euler_deg += parent.rest.euler_deg;
    }
  }

  [[nodiscard]] Place place_of(TreeId id) const {
    const TreeNode& node = tree_[id];
    if (const FileSection written = section_to_edit(node)) return scene_.place_of(written);
    if (node.model == nullptr || node.imported == nullptr) return place_of(node.parent);
    return {add_document(scene_.rig, node.model->documents.front()), node.imported->place.index};
  }

  /// That of an instance is its own scene's business.
  void add_script(TreeId id, Node& node) const try {
    const FileValue script = tree_[id].find("script");
    if (script.call_name() != "ExtResource" || (id != 0 && script.file != &scene_.loader.own())) return;
    if (const Section* link = script.file->link_of(script)) {
      node.scripts.push_back(path_text(linked_path(scene_.loader.source.files, script.file->path, *link)));
    }
  } catch (const InputError&) {
    return;  // no verdict needs a script
  }

  void add(TreeId id) {
    const TreeNode& written = tree_[id];
    Node node{.name = written.name, .place = place_of(id)};
    if (written.instance_of != nullptr) {
      node.instance_of = scene_.place_of({written.instance_of, written.instance_of->nodes.front()}).document;
    } else if (written.model != nullptr && written.imported == &written.model->nodes.front()) {
      node.instance_of = add_document(scene_.rig, written.model->documents.front());
    }
    if (movers_[id] != no_id) node.parent = scene_.rig_nodes[movers_[id]];
    if (movers_[id] != written.parent) {
      node.listed_under =
          "/" + tree_[0].name + (written.parent == 0 ? "" : "/" + scene_.tree.path(written.parent));
    }
    if (written.space == Space::flat) read_flat_transform(written, node);
    if (written.space == Space::solid) read_solid_transform(scene_, id, node);
    if (drivers_[id] != no_id) drive(id, node);
    add_script(id, node);
    if (!is_finite(node.rest.translation + node.rest.scale + node.rest.euler_deg)) {
      fail(ErrorCode::malformed, "{}line {}: the transform of \"{}\" is not finite",
           node.place.document == 0 ? "" : scene_.rig.document_of(node.place).path + ": ", node.place.line,
           node.name);
    }
    std::vector<Node>& nodes = scene_.rig.nodes;
    scene_.rig_nodes[id] = static_cast<NodeId>(nodes.size());
    nodes.push_back(std::move(node));
    if (written.space != Space::flat || !scene_.is_keyed(id, "offset") ||
        (written.type.find("Sprite") == std::string::npos && written.type != "Polygon2D")) {
      return;
    }
    scene_.offset_nodes[id] = static_cast<NodeId>(nodes.size());
    nodes.push_back({.name = written.name + ":offset",
                     .parent = scene_.rig_nodes[id],
                     .place = nodes.back().place,
                     .rest = {.translation = vec3_of(written.find("offset"), Vec3{0.0})}});
  }

  LoadedScene& scene_;
  const std::vector<TreeNode>& tree_;
  std::vector<TreeId> movers_;
  std::vector<TreeId> drivers_;  // the RemoteTransform or bone that sets its transform
};

}  // namespace

void add_nodes(LoadedScene& scene) { NodeMaker(scene).add_all(); }

}  // namespace riglint::godot
