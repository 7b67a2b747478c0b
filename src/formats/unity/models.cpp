#include "formats/unity/models.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/load.hpp"
#include "formats/unity/asset.hpp"
#include "simulate/hierarchy.hpp"
#include "simulate/keys.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::unity {
namespace {

const Mat3 mirror_x{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

template <typename Number>
Number key_number(const Yaml& entry) {
  Number number = 0;
  std::from_chars(entry.key().data(), entry.key().data() + entry.key().size(), number);
  return number;
}

/// Unity puts an object's origin at its pivot.
Vec3 pivot_of(const Rig& rig, NodeId node) {
  return node == no_id || rig.nodes[node].pivots == no_id ? Vec3{0.0}
                                                          : rig.pivots[rig.nodes[node].pivots].rotation_pivot;
}

/// Older exporters write the viewports' cameras, which Unity leaves out.
bool is_viewport(const Node& node) {
  return node.parent == no_id && (node.name.starts_with("Producer ") || node.name == "Camera Switcher");
}

/// One key is enough for a curve that never changes.
void add_sampled(StoredClip& clip, const std::string& path, Property property, Curve curve) {
  const auto width = static_cast<std::ptrdiff_t>(curve.width);
  if (std::equal(curve.values.begin() + width, curve.values.end(), curve.values.begin())) {
    curve.times_s.resize(1);
    curve.values.resize(curve.width);
  }
  clip.curves.push_back({.path = path, .property = property, .curves = {std::move(curve)}});
}

}  // namespace

std::vector<ListedId> listed_ids(const Yaml& importer) {
  std::vector<ListedId> listed;
  for (const Yaml& entry : importer["internalIDToNameTable"].items()) {
    const Yaml first = entry["first"].item(0);
    listed.push_back({key_number<int>(first), first.integer(), entry["second"].text()});
  }
  for (const Yaml& entry : importer["fileIDToRecycleName"].items()) {
    const auto id = key_number<FileId>(entry);
    listed.push_back({static_cast<int>(id / 100'000), id, entry.text()});
  }
  return listed;
}

Model::Model(Rig rig, const Path& path, const std::string& meta)
    : rig_(std::move(rig)), file_name_(path_text(path.stem())) {
  const YamlTree tree(meta);
  read_settings(tree.root()["ModelImporter"]);
  name_objects();
}

void Model::read_settings(const Yaml& importer) {
  const Yaml meshes = importer["meshes"];
  scale_ = meshes["globalScale"].number(1) * (meshes["useFileScale"].flag(true) ? rig_.metres_per_unit : 1);
  if (!std::isnormal(scale_)) fail(ErrorCode::malformed, "its Scale Factor is 0, or is not finite");
  keeps_top_node_ = meshes["preserveHierarchy"].flag();
  bakes_axes_ = meshes["bakeAxisConversion"].flag();
  is_humanoid_ = importer["animationType"].integer() == 3;
  for (ListedId& each : listed_ids(importer)) {
    listed_ids_.emplace(std::pair(each.class_id, std::move(each.name)), each.id);
  }
  for (const Yaml& clip : importer["animations"]["clipAnimations"].items()) {
    if (const FileId id = clip["internalID"].integer()) clips_[id] = ranges_.size();
    ranges_.push_back({clip["name"].text(), clip["takeName"].text(),
                       std::pair(clip["firstFrame"].number(), clip["lastFrame"].number()),
                       clip["loopTime"].flag() || clip["wrapMode"].integer() == 2});
  }
  if (!ranges_.empty()) return;
  for (const Clip& take : rig_.clips) {
    // A file named "hero@walk" gives its name to its one take.
    const std::size_t at = rig_.clips.size() == 1 ? file_name_.find('@') : std::string::npos;
    if (at != std::string::npos) ranges_.push_back({file_name_.substr(at + 1), take.name});
    ranges_.push_back({take.name, take.name});
  }
}

FileId Model::next_id(int class_id, std::string_view type, const std::string& name, const std::string& path) {
  if (const auto listed = listed_ids_.lower_bound({class_id, name});
      listed != listed_ids_.end() && listed->first == std::pair(class_id, name)) {
    return listed_ids_.extract(listed).mapped();
  }
  std::string text = fmt::format("Type:{}->{}", type, path);
  text += std::to_string(namesakes_[text]++);
  return static_cast<FileId>(XXH64(text.data(), text.size(), 0));
}

void Model::name_objects() {
  const auto count = static_cast<NodeId>(rig_.nodes.size());
  std::vector<NodeId> tops;
  for (NodeId id = 0; id < count; ++id) {
    if (rig_.nodes[id].parent == no_id && !is_viewport(rig_.nodes[id])) tops.push_back(id);
  }
  root_ = !keeps_top_node_ && tops.size() == 1 ? tops.front() : count;
  paths_.resize(count + 1);
  ids_.resize(std::max(count, root_ + 1));
  std::vector<const Part*> parts(count + 1);
  for (const Part& part : rig_.parts) parts[part.node] = &part;
  for (NodeId id = 0; id < ids_.size(); ++id) {
    const std::string name = id == root_ ? "//RootNode" : rig_.nodes[id].name;
    if (id != root_) {
      const NodeId parent = rig_.nodes[id].parent;
      paths_[id] = parent == no_id || parent == root_ ? name : paths_[parent] + "/" + name;
    }
    const std::string path = "//RootNode/root" + (id == root_ ? "" : "/" + paths_[id]);
    const auto add_component = [&](int class_id, std::string_view type) {
      ids_[id][class_id] = next_id(class_id, type, name, fmt::format("{}/{}", path, type));
    };
    ids_[id][class_id::game_object] = next_id(class_id::game_object, "GameObject", name, path);
    add_component(class_id::transform, "Transform");
    if (id == root_) {
      add_component(class_id::animator, "Animator");
      add_component(class_id::animation, "Animation");
    }
    if (parts[id] == nullptr) continue;
    if (parts[id]->joints.empty() && parts[id]->morph_parameters.empty()) {
      add_component(class_id::mesh_filter, "MeshFilter");
      add_component(class_id::mesh_renderer, "MeshRenderer");
    } else {
      add_component(class_id::skinned_mesh_renderer, "SkinnedMeshRenderer");
    }
    const FileId mesh_id = next_id(class_id::mesh, "Mesh", rig_.nodes[id].name, rig_.nodes[id].name);
    ids_[id][class_id::mesh] = mesh_id;
    meshes_[mesh_id] = parts[id];
  }
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    // The table keeps the ids of clips that were renamed or removed, so a name may have several.
    do {
      clips_.emplace(next_id(class_id::animation_clip, "AnimationClip", ranges_[i].name, ranges_[i].name), i);
    } while (listed_ids_.contains({class_id::animation_clip, ranges_[i].name}));
  }
}

Affine Model::unity_from_node(NodeId node) const {
  return Affine{mirror_x * scale_} * Affine{.translation = -pivot_of(rig_, node)};
}

Transform Model::local_of(const Channels& values, NodeId node) const {
  Local local = unskewed_local(rig_, values, node);
  const NodeId parent = rig_.nodes[node].parent;
  local.origin += local.turn * (local.scale * pivot_of(rig_, node));
  if (parent == no_id) {
    const Mat3 upright = glm::transpose(Mat3{glm::cross(rig_.up, rig_.front), rig_.up, rig_.front});
    local = {upright * local.turn, local.scale, upright * local.origin};
  }
  return {.translation = unity_from_node(parent) * local.origin,
          .rotation = quat_from_rotation(mirror_x * local.turn * mirror_x),
          .scale = local.scale};
}

std::string Model::as_prefab(const std::string& guid) const {
  Channels values;
  set_rest_values(rig_, values);
  std::string text = "%YAML 1.1\n";
  for (NodeId node = 0; node < ids_.size(); ++node) {
    if (node != root_ && is_viewport(rig_.nodes[node])) continue;
    const std::map<int, FileId>& ids = ids_[node];
    for (const auto& [kind, id] : ids) {
      if (kind == class_id::mesh) continue;
      text += fmt::format("--- !u!{} &{}\nObject:\n  m_GameObject: {{fileID: {}}}\n", kind, id,
                          ids.at(class_id::game_object));
      if (kind == class_id::game_object) {
        text +=
            fmt::format("  m_Name: {}\n", yaml_quoted(node == root_ ? file_name_ : rig_.nodes[node].name));
      } else if (kind == class_id::transform) {
        const Transform t = node < rig_.nodes.size() ? local_of(values, node) : Transform{};
        const NodeId parent =
            node == root_ || rig_.nodes[node].parent == no_id ? root_ : rig_.nodes[node].parent;
        const FileId father = node == root_ ? 0 : ids_[parent].at(kind);
        text += fmt::format(
            "  m_Father: {{fileID: {}}}\n  m_LocalPosition: {{x: {}, y: {}, z: {}}}\n"
            "  m_LocalRotation: {{x: {}, y: {}, z: {}, w: {}}}\n  m_LocalScale: {{x: {}, y: {}, z: {}}}\n",
            father, t.translation.x, t.translation.y, t.translation.z, t.rotation.x, t.rotation.y,
            t.rotation.z, t.rotation.w, t.scale.x, t.scale.y, t.scale.z);
      } else if (kind == class_id::mesh_filter || kind == class_id::skinned_mesh_renderer) {
        text += fmt::format("  m_Mesh: {{fileID: {}, guid: {}}}\n  m_Bones:\n", ids.at(class_id::mesh), guid);
        for (const Joint& joint : meshes_.at(ids.at(class_id::mesh))->joints) {
          text += fmt::format("  - {{fileID: {}}}\n", ids_[joint.node].at(class_id::transform));
        }
      }
    }
  }
  return text;
}

std::optional<ModelMesh> Model::mesh(FileId id) const {
  const auto found = meshes_.find(id);
  if (found == meshes_.end()) return std::nullopt;
  const Part& part = *found->second;
  const Affine new_from_old = unity_from_node(part.node) * part.node_from_mesh;
  ModelMesh result{rig_.meshes[part.mesh]};
  Mesh& mesh = result.mesh;
  for (Vec3f& position : mesh.positions) position = new_from_old * Vec3(position);
  for (Morph& morph : mesh.morphs) {
    for (Vec3f& offset : morph.offsets) offset = new_from_old.linear * Vec3(offset);
  }
  // Faults of the skin itself are the model's, and are reported there. Unity blends linearly.
  mesh.is_one_sided = false;
  mesh.odd_sums.clear();
  mesh.dual_quaternion_shares.clear();
  const Affine old_from_new = inverse(new_from_old).value_or(Affine{});
  for (const Joint& joint : part.joints) {
    result.bones.push_back(
        {rig_.nodes[joint.node].name, unity_from_node(joint.node) * joint.node_from_mesh * old_from_new});
  }
  for (const Influence& influence : mesh.influences) {
    if (influence.joint < result.bones.size()) result.bones[influence.joint].has_weights = true;
  }
  for (const ParameterId weight : part.morph_parameters) {
    result.morph_names.push_back(weight == no_id ? "" : rig_.parameters[weight].name);
  }
  return result;
}

StoredClip Model::clip(FileId id) const {
  const auto found = clips_.find(id);
  if (found == clips_.end()) {
    fail(ErrorCode::unsupported, "riglint cannot tell which take has the fileID {}", id);
  }
  const ClipRange& range = ranges_[found->second];
  if (is_humanoid_) fail(ErrorCode::unsupported, "a Humanoid's takes are checked only in their own file");
  const auto take = std::ranges::find(rig_.clips, range.take, &Clip::name);
  if (take == rig_.clips.end()) fail(ErrorCode::malformed, "it has no take \"{}\"", range.take);
  const auto [first, last] =
      range.frames.value_or(std::pair(take->start_s * take->fps, take->end_s * take->fps));
  if (!(last >= first)) fail(ErrorCode::malformed, "\"{}\" ends before it starts", range.name);
  const double frames = std::ceil(last - first - 1e-3) + 1;
  capacity::require(frames, capacity::clip_frames, range.name);

  std::map<NodeId, std::array<Curve, 3>> keyed;
  for_each_track_list(*take, [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (track.property == Property::parameter || is_viewport(rig_.nodes[track.target])) continue;
      keyed[track.target] = {Curve{.width = 3}, Curve{.width = 4, .is_quaternion = true}, Curve{.width = 3}};
    }
  });
  capacity::require(frames * 10 * static_cast<double>(keyed.size()), capacity::key_values, range.name);
  Channels values;
  set_rest_values(rig_, values);
  for (int frame = 0; frame < frames; ++frame) {
    const double time_s = std::min<double>(frame, last - first) / take->fps;
    apply_keys(rig_, *take, first / take->fps + time_s, values);
    for (auto& [node, curves] : keyed) {
      const Transform t = local_of(values, node);
      const std::array numbers{&t.translation.x, &t.rotation.x, &t.scale.x};
      for (std::size_t i = 0; i < curves.size(); ++i) {
        curves[i].times_s.push_back(time_s);
        curves[i].values.insert(curves[i].values.end(), numbers[i], numbers[i] + curves[i].width);
      }
    }
  }
  StoredClip clip{.name = range.name,
                  .index = take->place.index,
                  .fps = take->fps,
                  .length_s = (last - first) / take->fps,
                  .asks_for_loop = range.loops};
  for (auto& [node, curves] : keyed) {
    add_sampled(clip, paths_[node], Property::translation, std::move(curves[0]));
    add_sampled(clip, paths_[node], Property::rotation, std::move(curves[1]));
    add_sampled(clip, paths_[node], Property::scale, std::move(curves[2]));
  }
  return clip;
}

const Model* Models::find(const std::string& guid, std::string_view what) {
  const auto [entry, is_new] = models_.try_emplace(guid);
  std::unique_ptr<Model>& model = entry->second;
  const Path* path = is_new ? project_.find(guid, what) : nullptr;
  if (path == nullptr) return model.get();
  project_.attempt(*path, "it is left out", [&] {
    if (extension_of(*path) != ".fbx") {
      fail(ErrorCode::unsupported, "of the models in a prefab, only FBX is read");
    }
    const std::string meta = read_text(project_.files(), meta_of(*path));
    model = std::make_unique<Model>(load_rig(project_.files(), *path), *path, meta);
  });
  if (model && model->bakes_axes()) {
    project_.notice(
        fmt::format("\"{}\" has Bake Axis Conversion on, which is not simulated, so it may be turned",
                    project_.name_of(*path)));
  }
  return model.get();
}

}  // namespace riglint::unity
