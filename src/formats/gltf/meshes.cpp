#include "formats/gltf/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/draco.hpp"

namespace riglint::gltf {
namespace {

constexpr std::size_t mode_triangles = 4;  // lower modes are points and lines
constexpr std::size_t mode_strip = 5;
constexpr std::size_t mode_fan = 6;

/// Triangles over one set of vertices. Exporters often give each material a primitive of its own, over the
/// same accessors; those make one batch.
struct Batch {
  JsonValue primitive;  // the first
  std::optional<DracoPrimitive> draco;
  std::vector<Triangle> triangles;
  std::vector<std::uint32_t> loose_vertices;
};

/// The vertices of a batch that it draws.
struct UsedVertices {
  Range range;
  std::vector<std::uint32_t> ids;  // for each in `range`, its place in the mesh, or `no_id`
};

/// One JOINTS_n with its WEIGHTS_n, four of each for a vertex.
struct InfluenceSet {
  std::vector<std::uint32_t> joints;
  std::vector<float> weights;
};

std::optional<Accessor> open_attribute(Buffers& buffers, const Batch& batch, std::string_view name,
                                       std::string_view type) {
  const std::optional<JsonValue> reference = batch.primitive.at("attributes").find(name);
  if (!reference) return std::nullopt;
  Accessor accessor = open_accessor(buffers, *reference, type);
  if (batch.draco && batch.draco->attributes.contains(name)) {
    const bool normalized = accessor.elements.normalized;
    accessor.elements = batch.draco->attributes.at(name).elements;
    accessor.elements.normalized = normalized;
  }
  return accessor;
}

Accessor open_positions(Buffers& buffers, const Batch& batch) {
  const Accessor positions = *open_attribute(buffers, batch, "POSITION", "VEC3");
  require_capacity(static_cast<double>(positions.elements.count), capacity::vertices, positions.json);
  return positions;
}

std::vector<std::uint32_t> read_corners(Buffers& buffers, const JsonValue& primitive,
                                        std::size_t vertex_count) {
  if (const std::optional<JsonValue> reference = primitive.find("indices")) {
    return read_numbers<std::uint32_t>(open_accessor(buffers, *reference, "SCALAR"), buffers.budget());
  }
  buffers.budget().spend(vertex_count, sizeof(std::uint32_t), primitive);
  std::vector<std::uint32_t> corners(vertex_count);
  std::iota(corners.begin(), corners.end(), 0);
  return corners;
}

void add_primitive(Buffers& buffers, const JsonValue& primitive, Batch& batch) {
  const std::size_t vertex_count = open_positions(buffers, batch).elements.count;
  const std::size_t stated_mode = primitive.count_or("mode", mode_triangles);
  const std::size_t mode = batch.draco ? std::min(stated_mode, mode_triangles) : stated_mode;
  const std::vector<std::uint32_t> corners =
      batch.draco ? std::move(batch.draco->corners) : read_corners(buffers, primitive, vertex_count);
  if (corners.size() < (mode < mode_triangles ? 1 : 3)) return;
  if (const std::uint32_t last = std::ranges::max(corners); last >= vertex_count) {
    primitive.fail(fmt::format("vertex index {} is out of range: the count is {}", last, vertex_count));
  }
  if (mode < mode_triangles) {
    batch.loose_vertices.insert(batch.loose_vertices.end(), corners.begin(), corners.end());
    return;
  }
  const std::size_t step = mode == mode_triangles ? 3 : 1;
  buffers.budget().spend(corners.size() / step, sizeof(Triangle), primitive);
  for (std::size_t i = 0; i + 2 < corners.size(); i += step) {
    Triangle t{corners[mode == mode_fan ? 0 : i], corners[i + 1], corners[i + 2]};
    if (mode == mode_strip && i % 2 == 1) std::swap(t[1], t[2]);
    // Strips are joined by triangles that repeat a corner.
    if (t[0] != t[1] && t[1] != t[2] && t[0] != t[2]) batch.triangles.push_back(t);
  }
}

/// Equal for primitives whose vertices come from the same accessors.
std::string vertex_source_key(const JsonValue& primitive) {
  std::string key;
  for (const JsonValue attribute : primitive.at("attributes")) {
    if (places_vertices(attribute.key())) key += fmt::format("{}={} ", attribute.key(), attribute.count());
  }
  for (const JsonValue target : primitive.array_or_empty("targets")) {
    key += fmt::format("{} ", target.count_or("POSITION", no_id));
  }
  return key;
}

std::vector<Batch> read_batches(Buffers& buffers, const JsonValue& primitives, Extent extent) {
  std::vector<Batch> batches;
  std::map<std::string, std::size_t> batch_by_source;
  for (const JsonValue primitive : primitives) {
    const std::size_t mode = primitive.count_or("mode", mode_triangles);
    if (mode > mode_fan) primitive.at("mode").fail(fmt::format("unknown mode {}", mode));
    if (mode < mode_triangles && extent == Extent::surfaces) continue;
    if (!primitive.object_or_empty("attributes").find("POSITION")) continue;
    std::optional<DracoPrimitive> draco = decode_draco(buffers, primitive);
    std::size_t batch = batches.size();
    if (!draco) batch = batch_by_source.try_emplace(vertex_source_key(primitive), batch).first->second;
    if (batch == batches.size()) batches.push_back({primitive, std::move(draco)});
    add_primitive(buffers, primitive, batches[batch]);
  }
  return batches;
}

UsedVertices number_vertices(const Batch& batch, std::size_t first_id, Budget& budget) {
  std::uint32_t low = no_id;
  std::uint32_t high = 0;
  const auto for_each_vertex = [&](auto visit) {
    for (const Triangle& triangle : batch.triangles) std::ranges::for_each(triangle, visit);
    std::ranges::for_each(batch.loose_vertices, visit);
  };
  for_each_vertex([&](std::uint32_t vertex) {
    low = std::min(low, vertex);
    high = std::max(high, vertex);
  });
  UsedVertices used{{low, std::size_t{high} - low + 1}};
  budget.spend(used.range.count, sizeof(std::uint32_t), batch.primitive);
  used.ids.assign(used.range.count, no_id);
  for_each_vertex([&](std::uint32_t vertex) { used.ids[vertex - low] = 0; });
  for (std::uint32_t& id : used.ids) {
    if (id != no_id) id = static_cast<std::uint32_t>(first_id++);
  }
  return used;
}

Vec3f vector_at(const std::vector<float>& numbers, std::size_t i) {
  return {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
}

std::vector<InfluenceSet> read_influence_sets(Buffers& buffers, const Batch& batch, Range range) {
  std::vector<InfluenceSet> sets;
  while (true) {
    const auto joints = open_attribute(buffers, batch, fmt::format("JOINTS_{}", sets.size()), "VEC4");
    const auto weights = open_attribute(buffers, batch, fmt::format("WEIGHTS_{}", sets.size()), "VEC4");
    if (!joints || !weights) return sets;
    sets.push_back({read_numbers<std::uint32_t>(*joints, buffers.budget(), range),
                    read_numbers<float>(*weights, buffers.budget(), range)});
  }
}

/// Appends the influences of one vertex so that they sum to 1. Returns what they summed to.
double add_influences(std::span<const InfluenceSet> sets, std::size_t vertex, std::vector<Influence>& out) {
  const std::size_t first = out.size();
  double sum = 0;
  for (const InfluenceSet& set : sets) {
    for (std::size_t slot = 4 * vertex; slot < 4 * vertex + 4; ++slot) {
      if (set.weights[slot] == 0) continue;  // its joint may be any number
      out.push_back({set.joints[slot], set.weights[slot]});
      sum += set.weights[slot];
    }
  }
  if (std::isfinite(sum) && sum > 0) {
    for (std::size_t i = first; i < out.size(); ++i) out[i].weight = static_cast<float>(out[i].weight / sum);
    return sum;
  }
  // With no weight at all, viewers give the vertex to its first joint.
  out.resize(first);
  out.push_back({sets[0].joints[4 * vertex], 1});
  return std::isfinite(sum) ? 0 : sum;
}

void add_vertices(Buffers& buffers, const Batch& batch, const UsedVertices& used, Mesh& mesh) {
  const auto positions = read_numbers<float>(open_positions(buffers, batch), buffers.budget(), used.range);
  const std::vector<InfluenceSet> sets = read_influence_sets(buffers, batch, used.range);
  for (std::size_t i = 0; i < used.ids.size(); ++i) {
    if (used.ids[i] == no_id) continue;
    const WeightSum stated{static_cast<std::uint32_t>(mesh.positions.size()),
                           sets.empty() ? 1 : static_cast<float>(add_influences(sets, i, mesh.influences))};
    if (stated.is_odd()) mesh.odd_sums.push_back(stated);
    // Weights that are not numbers put a vertex nowhere, and no viewer draws its triangles.
    const bool placed = std::isfinite(stated.sum);
    mesh.positions.push_back(placed ? vector_at(positions, i)
                                    : Vec3f{std::numeric_limits<float>::quiet_NaN()});
    mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
  }
}

void add_offsets(const Accessor& accessor, const UsedVertices& used, Budget& budget, Morph& morph) {
  const auto add = [&](std::size_t i, const Vec3f& offset) {
    if (i >= used.ids.size() || used.ids[i] == no_id || offset == Vec3f{0.0F}) return;
    morph.indices.push_back(used.ids[i]);
    morph.offsets.push_back(offset);
  };
  if (accessor.elements.data != nullptr) {
    const std::vector<float> offsets = read_numbers<float>(accessor, budget, used.range);
    for (std::size_t i = 0; i < used.ids.size(); ++i) add(i, vector_at(offsets, i));
  } else if (accessor.sparse) {
    // A face has hundreds of such targets, each on a few vertices, so they are never spread out.
    const std::vector<std::uint32_t> indices = read_sparse_indices(accessor, budget);
    const std::vector<float> offsets = read_numbers<float>({accessor.json, accessor.sparse->values}, budget);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      add(indices[i] - used.range.first, vector_at(offsets, i));
    }
  }
}

void add_batch(Buffers& buffers, const Batch& batch, Mesh& mesh) {
  const UsedVertices used = number_vertices(batch, mesh.positions.size(), buffers.budget());
  add_vertices(buffers, batch, used, mesh);
  const auto id = [&](std::uint32_t corner) { return used.ids[corner - used.range.first]; };
  for (const Triangle& t : batch.triangles) mesh.triangles.push_back({id(t[0]), id(t[1]), id(t[2])});
  for (const std::uint32_t vertex : batch.loose_vertices) mesh.loose_vertices.push_back(id(vertex));
  const JsonValue targets = batch.primitive.array_or_empty("targets");
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (const std::optional<JsonValue> reference = targets[i].find("POSITION")) {
      add_offsets(open_accessor(buffers, *reference, "VEC3"), used, buffers.budget(), mesh.morphs[i]);
    }
  }
}

/// A material moves no vertex, so one that cannot be read is no reason to refuse the file.
bool is_double_sided(const JsonValue& root, const JsonValue& primitive) {
  const std::optional<JsonValue> materials = root.find("materials");
  const std::optional<JsonValue> index = primitive.find("material");
  if (!materials || !materials->is_array() || !index || !index->is_number()) return false;
  if (!(index->number() >= 0 && index->number() < static_cast<double>(materials->size()))) return false;
  const JsonValue material = (*materials)[static_cast<std::size_t>(index->number())];
  const std::optional<JsonValue> flag = material.is_object() ? material.find("doubleSided") : std::nullopt;
  return flag && flag->is_boolean() && flag->boolean();
}

}  // namespace

bool has_lines_or_points(const JsonValue& mesh) {
  for (const JsonValue primitive : mesh.array_or_empty("primitives")) {
    if (primitive.count_or("mode", mode_triangles) < mode_triangles) return true;
  }
  return false;
}

Mesh read_mesh(Buffers& buffers, const JsonValue& json, Extent extent) {
  const JsonValue primitives = json.array_or_empty("primitives");
  Mesh mesh{.is_one_sided = true};
  for (const JsonValue primitive : primitives) {
    mesh.is_one_sided &= !is_double_sided(buffers.root(), primitive);
    mesh.morphs.resize(std::max(mesh.morphs.size(), primitive.array_or_empty("targets").size()));
  }
  mesh.influence_starts.push_back(0);
  for (const Batch& batch : read_batches(buffers, primitives, extent)) {
    if (!batch.triangles.empty() || !batch.loose_vertices.empty()) add_batch(buffers, batch, mesh);
    require_capacity(static_cast<double>(mesh.positions.size()), capacity::vertices, json);
  }
  if (mesh.influences.empty()) mesh.influence_starts = std::vector<std::uint32_t>{};
  return mesh;
}

}  // namespace riglint::gltf
