// The model that every reader fills and every check reads. It is flat lists that refer to each other by
// index, with parents before children.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rig/clip.hpp"
#include "rig/constraint.hpp"
#include "rig/contact.hpp"
#include "rig/deformer.hpp"
#include "rig/mesh.hpp"
#include "rig/node.hpp"

namespace riglint {

struct Scene;

/// A number that clips can key: a morph's weight, a deformer's amount, a constraint's mix.
struct Parameter {
  /// A clip from another file finds the parameter by these two: a node's or deformer's name, and its own.
  std::string owner;
  std::string name;
  double rest = 0;
  std::string label;      // what the artist calls it, where `name` is only a number
  bool is_weight = true;  // false for one that only counts through a sequence of drawings
};

/// One of the ways in which a file can be shown. A file that has only one may leave it without a name.
struct Variant {
  enum class Kind : std::uint8_t { skin, scene };
  Kind kind = Kind::skin;
  std::string name;

  [[nodiscard]] std::string_view noun() const { return kind == Kind::skin ? "skin" : "scene"; }
  [[nodiscard]] std::string text() const { return std::string(noun()) + " " + name; }
  bool operator==(const Variant&) const = default;
};

/// What is true of a rig, and of any part that is cut from it.
struct RigHeader {
  std::vector<Document> documents{Document{}};  // its own file first
  int dimensions = 3;
  Vec3 up{0, 1, 0};            // along a coordinate axis
  Vec3 front{0, 0, 1};         // towards the viewer
  double floor_height = 0;     // along `up`
  bool states_floor = false;   // the configuration does, so it holds even in an engine's scene
  double metres_per_unit = 1;  // only to match clips from other files
  Variant variant;             // the one that was read

  std::shared_ptr<const Scene> scene;  // where the rig is a temporary export of one
  /// Only for a clip file that is played on a mesh from another file, whose nodes the rig then has: their
  /// paths in the clip file, by their paths here.
  std::shared_ptr<const std::map<std::string, std::string>> own_node_paths;

  [[nodiscard]] bool has_borrowed_mesh() const { return own_node_paths != nullptr; }
  [[nodiscard]] const Origin& origin() const { return documents.front().origin; }
  [[nodiscard]] bool is_engine_scene() const { return !origin().engine.empty(); }
  [[nodiscard]] const Document& document_of(const Place& place) const { return documents[place.document]; }
};

/// All that riglint knows of a file. Whatever differs by format travels here as data, so no measurement
/// asks which format it was. Lengths and axes are the file's own; 2D is 3D with z = 0.
struct Rig : RigHeader {
  std::vector<Node> nodes;  // parents first
  std::vector<Pivots> pivots;
  std::vector<Parameter> parameters;
  std::vector<Mesh> meshes;
  std::vector<Part> parts;
  std::vector<Constraint> constraints;
  std::vector<Deformer> deformers;
  std::vector<Contact> contacts;
  std::vector<Clip> clips;

  std::vector<Variant> variants;  // all that the file offers, if it has a choice
  /// Whether the file has vertices that a wider `ReadOptions::extent` would bring in.
  bool has_unread_vertices = false;

  std::vector<std::string> unsimulated;  // features of the file that were left out
  std::vector<std::string> notices;      // anything else that the user should be told
};

/// Empty for a rig that has none.
inline std::string skin_of(const Rig& rig) {
  return rig.variant.kind == Variant::Kind::skin ? rig.variant.name : "";
}

/// Returns its index, which is an earlier one's if that has the same path and role.
std::uint32_t add_document(Rig& rig, Document document);

/// Mixes come after all other clips.
std::size_t first_mix(const Rig& rig);

ParameterId add_parameter(Rig& rig, Parameter parameter);

/// "/root/torso/arm". A sibling that repeats a name gets "[2]", "[3]" and so on, so that no two paths are
/// equal.
std::string node_path(const Rig& rig, NodeId node);

/// Also marks each node that lies under a marked one.
void mark_descendants(const Rig& rig, std::vector<bool>& marked);

/// Also marks each node that lies above a marked one.
void mark_ancestors(const Rig& rig, std::vector<bool>& marked);

/// Whether `node` is `top` or lies under it. Every node lies under `no_id`.
bool is_within(const Rig& rig, NodeId node, NodeId top);

/// By node: whether it `is_within` `top`.
std::vector<bool> nodes_within(const Rig& rig, NodeId top);

/// By node: whether any part lists it as a joint.
std::vector<bool> skin_joints(const Rig& rig);

/// By node: those joints, and the nodes that lie between two of them.
std::vector<bool> skin_bones(const Rig& rig);

/// The nodes with this name, or else the one with this path or "#INDEX".
std::vector<NodeId> find_nodes(const Rig& rig, std::string_view name);

/// A name less its namespace: "Hips" for "mixamorig:Hips".
std::string_view without_namespace(std::string_view name);

/// The clips that `pattern` picks: an exact name, else "#INDEX", else a glob.
std::vector<std::size_t> find_clips(const Rig& rig, std::string_view pattern);

}  // namespace riglint
