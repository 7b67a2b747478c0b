#include "project/clips/borrowed_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "checks/registry.hpp"
#include "project/find/shown_paths.hpp"
#include "repair/propose.hpp"
#include "rig/finish.hpp"
#include "simulate/borrow/match.hpp"
#include "simulate/borrow_clips.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

/// In the order of `FoundMesh::Clue`.
constexpr std::array<std::string_view, 3> clue_words{"which it is named after",
                                                     "which its .meta names as the source of its avatar",
                                                     "which has the same bones"};

bool is_linked_by(const Config& config, const Path& file) {
  const std::string relative = config.relative(file);
  return !config.settings_for(relative).clips_from.empty() ||
         std::ranges::any_of(config.rigs, [&](const RigEntry& entry) {
           return any_path_matches(entry.settings.clips_from, relative);
         });
}

void name_nodes_as_in(Rig& rig, const Rig& clip_file) {
  const std::vector<NodeId> matches = borrow::match_nodes(rig, clip_file);
  for (NodeId id = 0; id < matches.size(); ++id) {
    if (matches[id] != no_id) rig.nodes[matches[id]].name = clip_file.nodes[id].name;
  }
  std::map<std::string, std::string> own_paths;
  for (NodeId id = 0; id < matches.size(); ++id) {
    if (matches[id] != no_id) own_paths[node_path(rig, matches[id])] = node_path(clip_file, id);
  }
  rig.own_node_paths = std::make_shared<const std::map<std::string, std::string>>(std::move(own_paths));
}

/// The mesh's rig, with the clip file as its first document and the source of all its clips.
Rig played_on(const Rig& clip_file, Rig rig, const FoundMesh& mesh) {
  if (mesh.clue == FoundMesh::Clue::bones && !has_skeleton_of(rig, clip_file)) {
    fail(ErrorCode::malformed, "its bones have the same names, but other lengths or parents");
  }
  const std::string shown = path_as_shown(mesh.path);
  const std::vector<std::string> unsimulated = std::move(rig.unsimulated);
  rig.unsimulated = clip_file.unsimulated;
  rig.notices = clip_file.notices;
  rig.notices.push_back(
      fmt::format("played on {}, {}", shown, clue_words[static_cast<std::size_t>(mesh.clue)]));
  rig.clips = borrow_clips(rig, clip_file, "it");
  for (std::size_t i = 0; i < rig.clips.size(); ++i) finish_clip(rig, rig.clips[i], i);
  for (const std::string& feature : unsimulated) {
    rig.unsimulated.push_back(fmt::format("{}, in {}", feature, shown));
  }

  const Origin origin = rig.origin();
  rig.documents = clip_file.documents;
  const std::uint32_t document = add_document(rig, {path_text(mesh.path), origin, Document::Role::mesh});
  for (Node& node : rig.nodes) node.place.document = document;
  for (Deformer& deformer : rig.deformers) deformer.place.document = document;
  for (Constraint& constraint : rig.constraints) constraint.place.document = document;
  rig.variant = clip_file.variant;
  rig.variants = clip_file.variants;
  rig.has_unread_vertices = false;
  name_nodes_as_in(rig, clip_file);
  return rig;
}

}  // namespace

bool looks_for_mesh(const Target& target, const LintOptions& options) {
  const Config& config = *target.config;
  return config.meshes && !target.read_from && options.clips_from.empty() &&
         !is_linked_by(config, target.path);
}

FoundMesh mesh_for(const Target& target, const LintOptions& options) {
  if (target.mesh) return *target.mesh;
  return looks_for_mesh(target, options) ? target.config->meshes->mesh_for(target.path, *target.config)
                                         : FoundMesh();
}

void borrow_mesh(Rig& rig, const Target& target, const FoundMesh& mesh) {
  if (mesh.path.empty()) return;
  Rig of_mesh;
  try {
    of_mesh = load_mesh_file(*target.files, mesh.read_from);
  } catch (const InputError& error) {
    // Alone, the clips would pass whatever they do to the mesh.
    fail(error.code() == ErrorCode::not_a_rig ? ErrorCode::malformed : error.code(), "its mesh, {}: {}",
         path_text(mesh.path), error.what());
  }
  try {
    rig = played_on(rig, std::move(of_mesh), mesh);
    if (!mesh.notice.empty()) rig.notices.push_back(mesh.notice);
  } catch (const InputError& error) {
    rig.notices.push_back(valid_utf8(
        fmt::format("played with no mesh, since {} cannot serve: {}", path_text(mesh.path), error.what())));
  }
}

bool is_mended_in_borrowed_mesh(const Rig& rig, const Finding& finding) {
  return document_to_repair(rig, finding).role == Document::Role::mesh;
}

void keep_own_findings(const Rig& rig, std::vector<Finding>& findings) {
  if (!rig.has_borrowed_mesh()) return;
  std::erase_if(findings, [](const Finding& finding) {
    return !finding.clip_index && !(kind_of(finding).is_measured_in_clips && is_fault(finding));
  });
  for (Finding& finding : findings) {
    const auto own = rig.own_node_paths->find(finding.cause_path);
    if (own != rig.own_node_paths->end()) finding.cause_path = own->second;
  }
}

}  // namespace riglint
