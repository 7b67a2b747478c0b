#include "formats/godot/tree.hpp"

#include <algorithm>

#include "formats/godot/model.hpp"
#include "formats/godot/values.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::godot {
namespace {

template <typename Map>
TreeId id_in(const Map& map, TreeId under, std::string_view name) {
  const auto found = map.find({under, std::string(name)});
  return found == map.end() ? no_id : found->second;
}

void set_pose(Node& bone, const Section& written) {
  bone.rest.translation = vec3_of(written.find("position"), bone.rest.translation);
  bone.rest.scale = vec3_of(written.find("scale"), bone.rest.scale);
  const std::vector<double> q = written.find("rotation").numbers();
  if (q.size() == 4) bone.rest.rotation = glm::normalize(Quat{q[3], q[0], q[1], q[2]});
}

/// As Godot numbers them: each before its children, and siblings in the file's order.
std::vector<NodeId> bones_in_order(const Rig& model, const std::vector<bool>& is_bone) {
  std::vector<NodeId> last_first;
  for (NodeId id = 0; id < model.nodes.size(); ++id) {
    if (is_bone[id]) last_first.push_back(id);
  }
  std::ranges::stable_sort(last_first, {}, [&](NodeId id) { return model.nodes[id].place.index; });
  std::ranges::reverse(last_first);
  std::vector<NodeId> open;
  std::vector<std::vector<NodeId>> children(model.nodes.size());
  for (const NodeId id : last_first) {
    const NodeId parent = model.nodes[id].parent;
    (is_bone[parent] ? children[parent] : open).push_back(id);
  }
  std::vector<NodeId> order;
  while (!open.empty()) {
    order.push_back(open.back());
    open.pop_back();
    open.insert(open.end(), children[order.back()].begin(), children[order.back()].end());
  }
  return order;
}

}  // namespace

FileValue TreeNode::find(std::string_view key) const {
  for (std::size_t i = sections.size(); i-- > 0;) {
    if (const FileValue value = sections[i].find(key)) return value;
  }
  return {};
}

Tree::Tree(Loader& loader) : loader_(loader) {
  const ResourceFile& scene = loader.own();
  std::vector<const ResourceFile*> within;
  count_nodes(scene, within);
  expand(scene, add(no_id, {.name = scene.nodes.front()->attribute("name").string()}));
  for (TreeId id = 0; id < nodes.size(); ++id) {
    TreeNode& node = nodes[id];
    if (node.parent != no_id && nodes[node.parent].space == Space::ui) node.space = Space::ui;
    if (node.find("unique_name_in_owner").flag()) unique_names_[{node.owner, node.name}] = id;
  }
}

/// Visits each file once, however often it is instanced.
double Tree::count_nodes(const ResourceFile& scene, std::vector<const ResourceFile*>& within) {
  if (const auto known = node_counts_.find(&scene); known != node_counts_.end()) return known->second;
  within.push_back(&scene);
  double count = 0;
  for (const Section* node : scene.nodes) {
    const FileValue instance{node->attribute("instance"), &scene};
    const auto place = [&] {
      return fmt::format("{}line {}", within.size() > 1 ? path_text(scene.path) + ": " : "", node->line);
    };
    if (const ResourceFile* inner = scene_of(instance)) {
      if (auto again = std::ranges::find(within, inner); again != within.end()) {
        std::vector<std::string> cycle;
        for (; again != within.end(); ++again) cycle.push_back(path_text((*again)->path));
        fail(ErrorCode::malformed, "{0}: a cycle of instances, in which {1} would hold itself: {2} → {1}",
             place(), cycle.front(), join(cycle, " → "));
      }
      capacity::require(static_cast<double>(within.size()), capacity::nested_files, place());
      count += count_nodes(*inner, within);
    } else {
      const Rig* model = model_of(instance);
      count += 1 + static_cast<double>(model == nullptr ? 0 : model->nodes.size());
    }
    if (count > static_cast<double>(capacity::nodes.most)) {
      capacity::require(count, capacity::nodes, place() + ", with its instances");
    }
  }
  within.pop_back();
  return node_counts_[&scene] = count;
}

const ResourceFile* Tree::scene_of(const FileValue& instance) {
  const std::optional<Path> file = loader_.path_of(instance);
  const ResourceFile* scene = file && !is_model(*file) ? loader_.open(instance) : nullptr;
  if (scene == nullptr || !scene->nodes.empty()) return scene;
  loader_.report_link(instance, "it is no scene");
  return nullptr;
}

const Rig* Tree::model_of(const FileValue& instance) {
  const std::optional<Path> file = loader_.path_of(instance);
  if (!file || !is_model(*file)) return nullptr;
  const auto [found, is_new] = loaded_models_.try_emplace(*file);
  std::optional<Rig>& model = found->second;
  try {
    if (is_new) model = as_imported(loader_.source.load(*file), loader_.import_settings(instance, *file));
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    const std::string name = fmt::format("\"{}\": ", path_text(*file));
    loader_.report_link(instance, cause.substr(cause.starts_with(name) ? name.size() : 0));
  }
  return model ? &*model : nullptr;
}

TreeId Tree::add(TreeId parent, TreeNode node) {
  capacity::require(static_cast<double>(nodes.size() + 1), capacity::nodes, "the scene");
  const auto id = static_cast<TreeId>(nodes.size());
  node.parent = parent;
  if (!node.is_bone) children_.try_emplace({parent, node.name}, id);
  nodes.push_back(std::move(node));
  return id;
}

void Tree::expand(const ResourceFile& scene, TreeId root) {
  create({&scene, scene.nodes.front()}, root);
  bool is_whole = !nodes[root].is_unread;
  for (const Section* section : std::span(scene.nodes).subspan(1)) {
    const std::string name = section->attribute("name").string();
    const std::string parent_path = section->attribute("parent").string();
    const TreeId parent = find(root, parent_path);
    const bool is_new = section->attribute("type") || section->attribute("instance") ||
                        section->attribute("instance_placeholder");
    if (is_new && parent != no_id) {
      const TreeId id = add(parent, {.name = name, .owner = root});
      create({&scene, section}, id);
      is_whole = is_whole && !nodes[id].is_unread;
    } else if (const TreeId id = find(parent, name); id != no_id) {
      nodes[id].sections.push_back({&scene, section});
    } else if (is_new && is_whole) {
      loader_.report(scene, section->line,
                     fmt::format("\"{}\" was left out: there is no parent \"{}\"", name, parent_path));
    }
    if (!is_new) pose_bones(*section, find(parent, name));
  }
  nodes[root].is_unread = !is_whole;
}

void Tree::create(const FileSection& written, TreeId id) {
  const FileValue instance{written.section->attribute("instance"), written.file};
  if (const ResourceFile* scene = scene_of(instance)) {
    expand(*scene, id);
    nodes[id].instance_of = scene;
  } else if (const Rig* model = model_of(instance)) {
    expand_model(*model, id);
  } else {
    TreeNode& node = nodes[id];
    node.type = written.type();
    node.space = space_of(node.type, *written.section);
    node.is_unread = node.type.empty();
    if (node.is_unread && node.space == Space::none && node.parent != no_id) {
      node.space = nodes[node.parent].space;
    }
    if (node.type == "Skeleton3D") add_bones(*written.section, id);
  }
  if (instance) pose_bones(*written.section, id);
  nodes[id].sections.push_back(written);
}

/// Godot gathers a model's joints, and its skinned meshes, under a skeleton that it adds.
void Tree::expand_model(const Rig& model, TreeId root) {
  nodes[root].type = "Node3D";
  nodes[root].space = Space::solid;
  nodes[root].model = &model;
  nodes[root].imported = &model.nodes.front();
  const auto add_own = [&](TreeId parent, TreeNode node) {
    node.space = node.type == "AnimationPlayer" ? Space::none : Space::solid;
    node.owner = root;
    node.model = &model;
    return add(parent, std::move(node));
  };
  const std::vector<bool> is_bone = skin_bones(model);
  ModelInstance instance{&model, std::vector<TreeId>(model.nodes.size(), root)};
  std::vector<TreeId> skeletons(model.nodes.size(), no_id);
  std::map<NodeId, NodeId> skinned_leaves;  // with a joint of each
  for (const Part& part : model.parts) {
    if (!part.joints.empty() && !is_bone[part.node]) skinned_leaves[part.node] = part.joints.front().node;
  }
  for (const Node& node : model.nodes) skinned_leaves.erase(node.parent);
  for (NodeId id = 1; id < model.nodes.size(); ++id) {
    if (skinned_leaves.contains(id)) continue;
    const Node& node = model.nodes[id];
    TreeId parent = instance.nodes[node.parent];
    if (is_bone[id] && !is_bone[node.parent]) {
      const TreeId known = id_in(children_, parent, "Skeleton3D");
      parent = known != no_id ? known : add_own(parent, {.name = "Skeleton3D", .type = "Skeleton3D"});
    }
    instance.nodes[id] = add_own(parent, {.name = node.name, .is_bone = is_bone[id], .imported = &node});
    if (!is_bone[id]) continue;
    skeletons[id] = is_bone[node.parent] ? skeletons[node.parent] : parent;
    bones_.try_emplace({skeletons[id], node.name}, instance.nodes[id]);
  }
  if (!may_have_more_bones(model)) {
    for (const NodeId id : bones_in_order(model, is_bone)) {
      numbered_bones_[skeletons[id]].push_back(instance.nodes[id]);
    }
  }
  for (const auto& [id, joint] : skinned_leaves) {
    // Godot drops a skinned mesh's own transform.
    Node& mesh = made_nodes_.emplace_back();
    mesh.place = model.nodes[id].place;
    instance.nodes[id] = add_own(skeletons[joint], {.name = model.nodes[id].name, .imported = &mesh});
  }
  add_own(root, {.name = "AnimationPlayer", .type = "AnimationPlayer"});
  models.push_back(std::move(instance));
}

void Tree::add_bones(const Section& skeleton, TreeId id) {
  const std::vector<Section> bones = numbered_groups(skeleton, "bones/");
  std::vector<TreeId>& added = numbered_bones_[id];
  added.reserve(bones.size());
  for (const Section& written : bones) {
    Node& bone = made_nodes_.emplace_back();
    bone.name = written.find("name").string();
    set_pose(bone, written);
    const auto parent = static_cast<std::size_t>(whole_number(written.find("parent").number(-1)));
    added.push_back(add(parent < added.size() ? added[parent] : id,
                        {.name = bone.name, .space = Space::solid, .is_bone = true, .imported = &bone}));
    bones_.try_emplace({id, bone.name}, added.back());
  }
}

/// An outer scene names the bones that it poses by number. Each is copied, since instances share a model's.
void Tree::pose_bones(const Section& skeleton, TreeId id) {
  const auto bones = numbered_bones_.find(id);
  for (const Section& written : numbered_groups(skeleton, "bones/")) {
    if (bones == numbered_bones_.end()) {
      return loader_.leave_out("the saved poses of bones", skeleton.attribute("name").string());
    }
    const std::size_t number = std::stoul(written.tag);
    if (number >= bones->second.size()) continue;
    TreeNode& bone = nodes[bones->second[number]];
    Node& posed = made_nodes_.emplace_back(*bone.imported);
    set_pose(posed, written);
    bone.imported = &posed;
  }
}

TreeId Tree::find(TreeId from, std::string_view path) const {
  if (path.empty() || path.starts_with('/')) return no_id;
  while (from != no_id && !path.empty()) {
    const std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    if (step == "..") {
      from = nodes[from].parent;
    } else if (step.starts_with('%')) {
      const TreeId own = id_in(unique_names_, from, step.substr(1));
      from = own != no_id ? own : id_in(unique_names_, nodes[from].owner, step.substr(1));
    } else if (step != "." && !step.empty()) {
      // What a model hangs from a bone is reached through an attachment with the bone's name.
      const TreeId child = id_in(children_, from, step);
      from = child != no_id ? child : id_in(bones_, from, step);
    }
  }
  return from;
}

TreeId Tree::bone(TreeId skeleton, const std::string& name) const { return id_in(bones_, skeleton, name); }

std::string Tree::path(TreeId node) const {
  std::vector<std::string> steps;
  for (; nodes[node].parent != no_id; node = nodes[node].parent) steps.push_back(nodes[node].name);
  std::ranges::reverse(steps);
  return steps.empty() ? "." : join(steps, "/");
}

}  // namespace riglint::godot
