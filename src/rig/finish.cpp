#include "rig/finish.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

void require(bool holds, std::string_view kind, std::string_view name, std::string_view cause) {
  if (!holds) fail(ErrorCode::malformed, "{} \"{}\": {}", kind, name, cause);
}

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool is_finite(const Transform& t) {
  return riglint::is_finite(t.translation) && riglint::is_finite(t.euler_deg) &&
         riglint::is_finite(t.scale) &&
         std::isfinite(t.rotation.x + t.rotation.y + t.rotation.z + t.rotation.w + t.skew_deg.x +
                       t.skew_deg.y);
}

bool is_finite(const Pivots& p) {
  return riglint::is_finite(p.rotation_offset + p.rotation_pivot + p.scaling_offset + p.scaling_pivot +
                            p.pre_rotation_deg + p.post_rotation_deg);
}

void finish_nodes(Rig& rig) {
  capacity::require(static_cast<double>(rig.nodes.size()), capacity::nodes, "the rig");
  std::vector<std::uint32_t> depths(rig.nodes.size(), 1);
  // Findings and poses spell out paths, so one long name is copied for all the nodes below it.
  constexpr capacity::Limit all_path_bytes{std::uint64_t{2} << 30, "bytes in the paths of all nodes"};
  std::vector<double> path_bytes(rig.nodes.size());
  std::map<std::pair<NodeId, std::string_view>, std::uint32_t> siblings;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    Node& node = rig.nodes[id];
    node.name = node.name.empty() ? fmt::format("#{}", node.place.index) : valid_utf8(node.name);
    require(node.parent == no_id || node.parent < id, "node", node.name, "comes before its parent");
    require(
        is_finite(node.rest) && riglint::is_finite(node.rest_scale()) &&
            (!node.baked_axes || riglint::is_finite(Affine{*node.baked_axes})) &&
            (node.pivots == no_id || (node.pivots < rig.pivots.size() && is_finite(rig.pivots[node.pivots]))),
        "node", node.name, "its transform is not finite");
    if (node.parent != no_id) depths[id] = depths[node.parent] + 1;
    capacity::require(depths[id], capacity::hierarchy_depth, node.name);
    if (node.listed_under.empty()) node.namesakes_before = siblings[{node.parent, node.name}]++;
    path_bytes[id] =
        static_cast<double>(node.name.size() + 1) + (node.parent != no_id ? path_bytes[node.parent] : 0);
  }
  capacity::require(std::reduce(path_bytes.begin(), path_bytes.end()), all_path_bytes, "the rig");
}

void add_marker_contacts(Rig& rig) {
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Node& node = rig.nodes[id];
    // Exporters add a leaf at each bone's tail and name it after the bone. The marker is the head.
    if (node.parent != no_id && node.name == rig.nodes[node.parent].name + "_end") continue;
    if (const auto kind = marked_contact(node.name)) {
      rig.contacts.push_back({.name = node.name, .kind = *kind, .point = {id}});
    }
  }
}

/// Returns how many joints the mesh needs.
std::size_t check_mesh(const Mesh& mesh, const std::string& name) {
  const auto check = [&](bool holds, std::string_view cause) { require(holds, "mesh", name, cause); };
  const std::vector<std::uint32_t>& starts = mesh.influence_starts;
  check(!mesh.position_per_influence || (!starts.empty() && mesh.positions.size() == mesh.influences.size()),
        "its positions and influences differ in number");
  const std::size_t count = mesh.vertex_count();
  check(starts.empty() || (starts.size() == count + 1 && std::ranges::is_sorted(starts) &&
                           starts.back() <= mesh.influences.size()),
        "its weights do not match its vertices");
  check(mesh.dual_quaternion_shares.empty() || mesh.dual_quaternion_shares.size() == count,
        "its blend weights do not match its vertices");
  for (const Triangle& triangle : mesh.triangles) {
    const std::uint32_t last = std::ranges::max(triangle);
    if (last >= count) {
      check(false, fmt::format("vertex index {} is out of range: the count is {}", last, count));
    }
  }
  for (const Morph& morph : mesh.morphs) {
    check(morph.indices.size() == morph.offsets.size() && morph.response.size() != 1 &&
              std::ranges::all_of(morph.indices, [&](std::uint32_t i) { return i < mesh.positions.size(); }),
          "a morph target does not match its vertices");
  }
  std::size_t joints = 0;
  for (const Influence& influence : mesh.influences) {
    joints = std::max(joints, influence.joint + std::size_t{1});
  }
  return joints;
}

/// Where each influence has a position of its own, weights play as they were written.
void note_odd_sums(Mesh& mesh) {
  mesh.odd_sums.clear();
  for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    WeightSum stated{vertex};
    for (std::uint32_t i = mesh.influence_starts[vertex]; i < mesh.influence_starts[vertex + 1]; ++i) {
      stated.sum += mesh.influences[i].weight;
    }
    if (stated.is_odd()) mesh.odd_sums.push_back(stated);
  }
}

void check_parts(Rig& rig) {
  std::vector<std::optional<std::size_t>> joints_needed(rig.meshes.size());
  const auto is_parameter = [&](ParameterId id) { return id == no_id || id < rig.parameters.size(); };
  double vertices = 0;
  double triangles = 0;
  for (Part& part : rig.parts) {
    const auto check = [&](bool holds, std::string_view cause) { require(holds, "mesh", part.name, cause); };
    check(part.mesh < rig.meshes.size() && part.node < rig.nodes.size(), "its mesh or node is out of range");
    part.name = part.name.empty() ? rig.nodes[part.node].name : valid_utf8(part.name);
    Mesh& mesh = rig.meshes[part.mesh];
    if (!joints_needed[part.mesh]) {
      joints_needed[part.mesh] = check_mesh(mesh, part.name);
      if (mesh.position_per_influence) note_odd_sums(mesh);
    }
    if ((!part.joints.empty() || mesh.position_per_influence) &&
        *joints_needed[part.mesh] > part.joints.size()) {
      check(false, fmt::format("joint {} is out of range: the count is {}", *joints_needed[part.mesh] - 1,
                               part.joints.size()));
    }
    check(riglint::is_finite(part.node_from_mesh), "its transform is not finite");
    for (const Joint& joint : part.joints) {
      check(joint.node < rig.nodes.size(), "a joint is out of range");
      check(riglint::is_finite(joint.node_from_mesh), "a bind matrix is not finite");
    }
    for_each_showing_parameter(
        part, [&](ParameterId id) { check(id < rig.parameters.size(), "a switch is out of range"); });
    check(part.morph_parameters.size() == mesh.morphs.size() &&
              std::ranges::all_of(part.morph_parameters, is_parameter),
          "its weights do not match its morph targets");
    vertices += static_cast<double>(mesh.positions.size());
    triangles += static_cast<double>(mesh.triangles.size());
  }
  capacity::require(vertices, capacity::vertices, "the rig");
  capacity::require(triangles, capacity::triangles, "the rig");
}

bool fits_target(const Rig& rig, const Track& track) {
  const std::size_t end = track.first_component + track.curve.width;
  if (track.property == Property::parameter) return track.target + end <= rig.parameters.size();
  if (track.target >= rig.nodes.size()) return false;
  switch (track.property) {
    case Property::rotation: return track.first_component == 0 && end == 4;
    case Property::skew_deg: return end <= 2;
    case Property::inherit: return end == 1;
    case Property::translation:
    case Property::euler_deg:
    case Property::scale: return end <= 3;
    default: return end <= 3 && rig.nodes[track.target].pivots != no_id;
  }
}

/// What is wrong with a curve, or nothing.
std::string_view fault_of(const Curve& curve) {
  const std::size_t keys = curve.times_s.size();
  const bool cubic = curve.segments.empty() ? curve.interpolation == Interpolation::cubic
                                            : std::ranges::count(curve.segments, Interpolation::cubic) > 0;
  if (keys == 0 || curve.width == 0 || curve.values.size() != keys * curve.width ||
      (!curve.segments.empty() && curve.segments.size() != keys) ||
      (!curve.eases.empty() && curve.eases.size() != keys) ||
      (cubic && curve.handles.size() != curve.values.size()) || (curve.is_quaternion && curve.width != 4)) {
    return "has times and values that differ in number";
  }
  const auto finite = [](const Handles& h) {
    return std::isfinite(h.out_time + h.out_value + h.in_time + h.in_value);
  };
  if (!all_finite(curve.times_s) || !all_finite(curve.values) || !all_finite(curve.eases) ||
      !std::ranges::all_of(curve.handles, finite)) {
    return "has a key that is not finite";
  }
  return std::ranges::is_sorted(curve.times_s) ? "" : "has keys that are out of order in time";
}

void check_tracks(const Rig& rig, const Clip& clip, std::span<const Track> tracks) {
  for (const Track& track : tracks) {
    require(fits_target(rig, track), "clip", clip.name, "a track does not fit its target");
    const std::string_view fault = fault_of(track.curve);
    if (fault.empty()) continue;
    const std::string& target = track.property == Property::parameter ? rig.parameters[track.target].owner
                                                                      : rig.nodes[track.target].name;
    fail(ErrorCode::malformed, "clip \"{}\": a track of \"{}\" {}", clip.name, target, fault);
  }
}

}  // namespace

std::vector<std::uint32_t> parents_first(std::span<const std::uint32_t> parents,
                                         const std::function<std::string(std::uint32_t)>& name_of) {
  enum class State : std::uint8_t { unseen, waiting, placed };
  std::vector<State> states(parents.size(), State::unseen);
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> upwards;
  for (std::uint32_t start = 0; start < parents.size(); ++start) {
    upwards.clear();
    for (std::uint32_t at = start; at != no_id && states[at] != State::placed; at = parents[at]) {
      if (states[at] == State::waiting) {
        fail(ErrorCode::malformed, "node \"{}\" is its own ancestor: the parents form a cycle through \"{}\"",
             name_of(at), name_of(parents[at]));
      }
      states[at] = State::waiting;
      upwards.push_back(at);
    }
    for (const std::uint32_t at : upwards) states[at] = State::placed;
    order.insert(order.end(), upwards.rbegin(), upwards.rend());
  }
  return order;
}

void finish_clip(const Rig& rig, Clip& clip, std::size_t index) {
  clip.name = clip.name.empty() ? fmt::format("#{}", index) : valid_utf8(clip.name);
  check_tracks(rig, clip, clip.tracks);
  for (const Layer& layer : clip.layers) {
    check_tracks(rig, clip, layer.tracks);
    require(layer.weight.width == 1 && fault_of(layer.weight).empty(), "clip", clip.name,
            "a layer's weight has a bad key");
  }
  require(std::isfinite(clip.fps) && clip.fps > 0, "clip", clip.name, "its frame rate is not above 0");
  require(std::isfinite(clip.end_s - clip.start_s) && clip.start_s <= clip.end_s, "clip", clip.name,
          "it ends before it starts");
}

void finish_rig(Rig& rig) {
  finish_nodes(rig);
  add_marker_contacts(rig);
  check_parts(rig);
  for (const Parameter& parameter : rig.parameters) {
    require(std::isfinite(parameter.rest), "the value", parameter.owner + "." + parameter.name,
            "is not finite");
  }
  // Clips and deformers are read in their file's order. Those of an instance are numbered already.
  const auto number = [](Place& place, std::uint32_t& count) {
    if (place.document == 0) place.index = count++;
  };
  std::uint32_t clips = 0;
  std::uint32_t deformers = 0;
  for (Clip& clip : rig.clips) number(clip.place, clips);
  for (Deformer& deformer : rig.deformers) number(deformer.place, deformers);
  for (std::size_t i = 0; i < rig.clips.size(); ++i) finish_clip(rig, rig.clips[i], i);
}

}  // namespace riglint
