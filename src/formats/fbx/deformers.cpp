#include "formats/fbx/deformers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

namespace riglint::fbx {
namespace {

bool is_vertex(const Mesh& mesh, std::int64_t index) {
  return index >= 0 && static_cast<std::size_t>(index) < mesh.positions.size();
}

struct Weight {
  std::uint32_t vertex = 0;
  std::uint32_t joint = 0;
  double amount = 0;
};

void append_weights(const Record& cluster, std::uint32_t joint, const Mesh& mesh, std::vector<Weight>& out) {
  const std::vector<std::int64_t> indices = cluster["Indexes"].integers();
  const std::vector<double> amounts = cluster["Weights"].numbers();
  for (std::size_t i = 0; i < std::min(indices.size(), amounts.size()); ++i) {
    // Exporters leave weights behind for vertices that were deleted after binding.
    if (is_vertex(mesh, indices[i]) && (amounts[i] > 0 || !std::isfinite(amounts[i]))) {
      out.push_back({static_cast<std::uint32_t>(indices[i]), joint, amounts[i]});
    }
  }
}

/// Groups the weights by vertex, and makes each vertex's sum to 1.
void set_influences(std::vector<Weight> weights, Mesh& mesh) {
  std::vector<bool> is_damaged(mesh.positions.size());
  for (const Weight& weight : weights) {
    if (!std::isfinite(weight.amount)) is_damaged[weight.vertex] = true;
  }
  std::erase_if(weights, [](const Weight& weight) { return !std::isfinite(weight.amount); });
  std::vector<double> sums(mesh.positions.size());
  std::vector<std::uint32_t>& starts = mesh.influence_starts;
  starts.assign(sums.size() + 1, 0);
  for (const Weight& weight : weights) {
    sums[weight.vertex] += weight.amount;
    ++starts[weight.vertex + 1];
  }
  for (std::uint32_t vertex = 0; vertex < sums.size(); ++vertex) {
    const WeightSum stated{vertex,
                           is_damaged[vertex] ? NAN : static_cast<float>(std::min(sums[vertex], 1e30))};
    if (stated.is_odd()) mesh.odd_sums.push_back(stated);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> next = starts;
  mesh.influences.resize(weights.size());
  for (const Weight& weight : weights) {
    mesh.influences[next[weight.vertex]++] = {weight.joint,
                                              static_cast<float>(weight.amount / sums[weight.vertex])};
  }
}

void set_dual_quaternion_shares(const Record& skin, Mesh& mesh) {
  const std::string_view type = skin["SkinningType"].text();
  if (type == "DualQuaternion") mesh.dual_quaternion_shares.assign(mesh.positions.size(), 1);
  if (type != "Blend") return;
  mesh.dual_quaternion_shares.assign(mesh.positions.size(), 0);
  const std::vector<std::int64_t> indices = skin["Indexes"].integers();
  const std::vector<double> shares = skin["BlendWeights"].numbers();
  for (std::size_t i = 0; i < std::min(indices.size(), shares.size()); ++i) {
    if (is_vertex(mesh, indices[i]) && shares[i] > 0) {
      mesh.dual_quaternion_shares[indices[i]] = static_cast<float>(std::min(shares[i], 1.0));
    }
  }
}

Affine bone_from_mesh_node(const Record& cluster) {
  if (const std::optional<Affine> stored = read_matrix(cluster["Transform"])) return *stored;
  return inverse(read_matrix(cluster["TransformLink"]).value_or(Affine{})).value_or(Affine{});
}

/// `percents`, where there is one for each offset, scale the offsets.
Morph read_shape(const Record& shape, const Mesh& mesh, std::span<const double> percents = {}) {
  const std::vector<std::int64_t> indices = shape["Indexes"].integers();
  const std::vector<Vec3f> offsets = read_points(shape["Vertices"]);
  const bool is_masked = percents.size() == offsets.size();
  Morph morph;
  for (std::size_t i = 0; i < std::min(indices.size(), offsets.size()); ++i) {
    const double share = is_masked && std::abs(percents[i]) < 1e6 ? percents[i] / 100 : 1;
    if (!is_vertex(mesh, indices[i]) || offsets[i] == Vec3f{0.0F}) continue;
    morph.indices.push_back(static_cast<std::uint32_t>(indices[i]));
    morph.offsets.push_back(offsets[i] * static_cast<float>(share));
  }
  return morph;
}

/// The file counts in percent. The parameter runs from 0 to 1, as a morph's weight does in other formats.
ParameterId amount_parameter(Import& import, const Object& holder, std::string_view property,
                             const Part& part, const std::string& name, double fallback_percent) {
  const auto [at, is_new] = import.amounts.try_emplace({&holder, property}, no_id);
  if (is_new) {
    const double percent = holder.properties.number(property).value_or(fallback_percent);
    at->second = add_parameter(import.rig, {import.rig.nodes[part.node].name, name, percent / 100});
  }
  return at->second;
}

/// A weight of 1 at `own`, which falls to 0 at the amounts on either side and stays there.
std::vector<Vec2> response_at(std::span<const double> sorted_amounts, double own) {
  if (sorted_amounts.size() == 2 && own == 1) return {};
  const std::size_t at = std::ranges::lower_bound(sorted_amounts, own) - sorted_amounts.begin();
  std::vector<Vec2> response;
  for (std::size_t i = at - std::min<std::size_t>(at, 2); i < std::min(at + 3, sorted_amounts.size()); ++i) {
    response.emplace_back(sorted_amounts[i], i == at ? 1 : 0);
  }
  return response;
}

void read_channel(Import& import, const Object& channel, Mesh& mesh, Part& part) {
  const std::vector<const Object*> shapes = channel.sources("Geometry", "Shape");
  const std::vector<double> percents = (*channel.record)["FullWeights"].numbers();
  const ParameterId parameter = amount_parameter(import, channel, "DeformPercent", part, channel.name,
                                                 (*channel.record)["DeformPercent"].number().value_or(0));
  // Blender writes one shape, and a percentage for each of its offsets.
  if (shapes.size() == 1 && import.program == Program::blender) {
    mesh.morphs.push_back(read_shape(*shapes[0]->record, mesh, percents));
    part.morph_parameters.push_back(parameter);
    return;
  }
  std::map<double, const Object*> by_amount{{0.0, nullptr}};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    by_amount.try_emplace(i < percents.size() && std::isfinite(percents[i]) ? percents[i] / 100 : 1,
                          shapes[i]);
  }
  std::vector<double> amounts;
  amounts.reserve(by_amount.size());
  for (const auto& [amount, shape] : by_amount) amounts.push_back(amount);
  for (const auto& [amount, shape] : by_amount) {
    if (shape == nullptr) continue;
    mesh.morphs.push_back(read_shape(*shape->record, mesh));
    mesh.morphs.back().response = response_at(amounts, amount);
    part.morph_parameters.push_back(parameter);
  }
}

}  // namespace

std::optional<Affine> read_matrix(const Record& record) {
  const std::vector<double> m = record.numbers();
  if (m.size() != 16) return std::nullopt;
  return Affine{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

std::vector<Vec3f> read_points(const Record& record) {
  const std::vector<double> numbers = record.numbers();
  const auto bad = std::ranges::find_if(
      numbers, [](double number) { return !(std::abs(number) <= std::numeric_limits<float>::max()); });
  if (bad != numbers.end()) {
    fail(ErrorCode::malformed, "{}: point {} is not finite", record.place(), (bad - numbers.begin()) / 3);
  }
  std::vector<Vec3f> points(numbers.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = Vec3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]);
  }
  return points;
}

void read_skin(Import& import, const Object& skin, Mesh& mesh, Part& part) {
  std::vector<Joint>& joints = part.joints;
  std::vector<Weight> weights;
  for (const Object* cluster : skin.sources("Deformer", "Cluster")) {
    import.count_steps(1 + cluster->inputs.size());
    const std::vector<const Object*> bones = cluster->sources("Model");
    const std::size_t weights_before = weights.size();
    if (!bones.empty()) {
      append_weights(*cluster->record, static_cast<std::uint32_t>(joints.size()), mesh, weights);
    }
    if (weights.size() == weights_before) continue;
    if (const std::vector<double> matrix = (*cluster->record)["Transform"].numbers(); matrix.size() == 16) {
      const std::optional<BindRow> row =
          odd_bind_row(static_cast<std::uint32_t>(joints.size()), matrix.data());
      if (row) part.odd_bind_rows.push_back(*row);
    }
    joints.push_back({import.nodes.at(bones[0]), bone_from_mesh_node(*cluster->record)});
    if (const std::optional<Affine> bone = read_matrix((*cluster->record)["TransformLink"])) {
      import.skins_bound_at.try_emplace(part.node, *bone * joints.back().node_from_mesh);
    }
    if ((*cluster->record)["Mode"].text() == "Additive") {
      import.leave_out("additive skin clusters, which are read as normalised", bones[0]->name);
    }
  }
  if (joints.empty()) return;
  set_influences(std::move(weights), mesh);
  set_dual_quaternion_shares(*skin.record, mesh);
}

void read_blend_shape(Import& import, const Object& deformer, Mesh& mesh, Part& part) {
  import.count_steps(deformer.inputs.size());
  for (const Object* channel : deformer.sources("Deformer", "BlendShapeChannel")) {
    import.count_steps(channel->inputs.size());
    read_channel(import, *channel, mesh, part);
  }
}

void read_inline_shapes(Import& import, const Object& geometry, Mesh& mesh, Part& part) {
  for (const Record& shape : geometry.record->children) {
    if (shape.name != "Shape") continue;
    mesh.morphs.push_back(read_shape(shape, mesh));
    part.morph_parameters.push_back(
        amount_parameter(import, geometry, shape.text(), part, plain_text(shape, shape.text()), 0));
  }
}

}  // namespace riglint::fbx
