#include "formats/godot/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "formats/godot/values.hpp"
#include "rig/graft.hpp"
#include "simulate/hierarchy.hpp"
#include "simulate/keys.hpp"
#include "simulate/player.hpp"

namespace riglint::godot {
namespace {

/// Godot has no pivots, and only one way to inherit.
void bake_transforms(Rig& model) {
  const Pose pose = Player(model, nullptr).pose(0);
  Channels rest;
  set_rest_values(model, rest);
  for (NodeId id = 0; id < model.nodes.size(); ++id) {
    const Local local = unskewed_local(model, rest, id);
    Node& node = model.nodes[id];
    node.rest.translation = local.origin;
    node.rest.rotation = quat_from_rotation(local.turn);
    if (node.rest.inherit != Inherit::full) {
      const std::optional<Affine> parent_from_world =
          node.parent == no_id ? Affine{} : inverse(pose.nodes[node.parent].world);
      node.rest = split_transform(parent_from_world.value_or(Affine{}) * pose.nodes[id].world);
      node.bind_scale.reset();
    }
    node.euler_order.reset();
    node.pivots = no_id;
  }
}

void resize(Rig& model, double factor) {
  for (Node& node : model.nodes) node.rest.translation *= factor;
  for (Mesh& mesh : model.meshes) {
    for (Vec3f& position : mesh.positions) position *= static_cast<float>(factor);
    for (Morph& morph : mesh.morphs) {
      for (Vec3f& offset : morph.offsets) offset *= static_cast<float>(factor);
    }
  }
  for (Part& part : model.parts) {
    part.node_from_mesh.translation *= factor;
    for (Joint& joint : part.joints) joint.node_from_mesh.translation *= factor;
  }
}

void stand_upright(Rig& model) {
  const Mat3 turn = glm::transpose(Mat3{glm::cross(model.up, model.front), model.up, model.front});
  for (Node& node : model.nodes) {
    if (node.parent != no_id) continue;
    node.rest.translation = turn * node.rest.translation;
    node.rest.rotation = quat_from_rotation(turn * rotation_from_quat(node.rest.rotation));
  }
}

/// In the file's order, a name that is taken anywhere in the model gets a number from 2 on.
void rename_nodes(Rig& model) {
  const std::vector<bool> is_bone = skin_bones(model);
  std::vector<NodeId> order(model.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](NodeId id) { return model.nodes[id].place.index; });
  std::set<std::pair<bool, std::string>> taken;
  std::map<std::pair<bool, std::string>, int> last_numbers;
  for (const NodeId id : order) {
    std::string& name = model.nodes[id].name;
    const std::string_view barred = is_bone[id] ? ":/" : ".:@/\"%";
    std::ranges::replace_if(
        name, [&](char c) { return barred.find(c) != std::string_view::npos; }, '_');
    const std::string stem = name;
    int& number = last_numbers.try_emplace({is_bone[id], stem}, 1).first->second;
    while (!taken.emplace(is_bone[id], name).second) {
      name = fmt::format("{}{}{}", stem, is_bone[id] ? "_" : "", ++number);
    }
  }
}

}  // namespace

Rig as_imported(Rig model, const std::optional<TextFile>& settings) {
  const double root_scale = settings ? settings->find("params", "nodes/root_scale").number(1) : 1;
  const bool is_applied = !settings || settings->find("params", "nodes/apply_root_scale").flag(true);
  model.clips.clear();
  bake_transforms(model);
  resize(model, model.metres_per_unit * (is_applied ? root_scale : 1));
  stand_upright(model);
  rename_nodes(model);
  Rig rooted;
  rooted.documents = model.documents;
  rooted.nodes.emplace_back().rest.scale = Vec3{is_applied ? 1 : root_scale};
  graft(rooted, std::move(model), 0);
  return rooted;
}

bool may_have_more_bones(const Rig& model) { return model.documents.front().origin.format == "fbx"; }

}  // namespace riglint::godot
