#include "formats/gltf/zeros.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extensions.hpp"
#include "support/text.hpp"

namespace riglint::gltf {
namespace {

/// What an accessor is used for.
struct AccessorUse {
  JsonValue reference;
  std::string_view holds;
  std::size_t odd_from = 0;  // so many elements of zeros at its end are seldom meant; 0 where any may be
  bool odd_is_impossible = false;
};

/// Two whole triangles on the first vertex alone.
constexpr std::size_t impossible_indices = 6;

std::vector<AccessorUse> accessor_uses(const JsonValue& root) {
  std::vector<AccessorUse> uses;
  const auto add = [&](const JsonValue& owner, std::string_view key, std::string_view holds,
                       std::size_t odd_from) {
    if (const auto reference = owner.find(key)) uses.push_back({*reference, holds, odd_from});
  };
  for (const JsonValue mesh : root.array_or_empty("meshes")) {
    for (const JsonValue primitive : mesh.array_or_empty("primitives")) {
      if (const auto indices = primitive.find("indices")) {
        uses.push_back({*indices, "vertex indices", impossible_indices, true});
      }
      add(primitive.object_or_empty("attributes"), "POSITION", "vertices", 3);
      add(primitive.object_or_empty("attributes"), "WEIGHTS_0", "skin weights", 1);
    }
  }
  for (const JsonValue skin : root.array_or_empty("skins")) {
    add(skin, "inverseBindMatrices", "bind matrices", 1);
  }
  for (const JsonValue animation : root.array_or_empty("animations")) {
    const JsonValue samplers = animation.array_or_empty("samplers");
    for (const JsonValue channel : animation.array_or_empty("channels")) {
      const JsonValue sampler = item_of(samplers, channel.at("sampler"), "sampler");
      const bool is_scale = channel.at("target").string_or("path", "") == "scale";
      add(sampler, "input", "key times", 0);
      // An effect may vanish by its last keys, but is seldom hidden by most of them.
      const std::size_t keys =
          item_of(root.array_or_empty("accessors"), sampler.at("output"), "accessor").count_or("count", 0);
      add(sampler, "output", is_scale ? "scale keys" : "keys",
          is_scale ? std::max<std::size_t>(2, keys / 2 + 1) : 0);
    }
  }
  return uses;
}

/// A use of an accessor whose elements lie in one view, neither compressed nor sparse.
struct PlainUse {
  AccessorUse use;
  JsonValue accessor;
  JsonValue view;
};
using UsesByBuffer = std::map<std::size_t, std::vector<PlainUse>>;

UsesByBuffer plain_uses(const JsonValue& root) {
  UsesByBuffer uses;
  for (const AccessorUse& use : accessor_uses(root)) {
    const JsonValue accessor = item_of(root.array_or_empty("accessors"), use.reference, "accessor");
    const std::optional<JsonValue> reference = accessor.find("bufferView");
    if (!reference || accessor.find("sparse")) continue;
    const JsonValue view = item_of(root.array_or_empty("bufferViews"), *reference, "buffer view");
    const std::size_t buffer = view.at("buffer").count();
    if (!meshopt_extension(view)) uses[buffer].push_back({use, accessor, view});
  }
  return uses;
}

std::size_t end_of_view(const JsonValue& view) {
  return view.count_or("byteOffset", 0) + view.at("byteLength").count();
}

/// Where the run of zeros starts that reaches `end`.
std::size_t start_of_zeros(const File& file, std::size_t end) {
  constexpr std::size_t step = 16 << 10;
  while (end > 0) {
    const std::size_t first = end - std::min(end, step);
    const std::size_t last = file.read(first, end - first).find_last_not_of('\0');
    if (last != std::string::npos) return first + last + 1;
    end = first;
  }
  return 0;
}

bool bounds_rule_out_zero(const JsonValue& accessor) {
  constexpr double rounding = 1e-4;
  for (const auto& [key, sign] : {std::pair("min", 1), std::pair("max", -1)}) {
    for (const JsonValue bound : accessor.array_or_empty(key)) {
      if (bound.is_number() && sign * bound.number() > rounding) return true;
    }
  }
  return false;
}

constexpr std::size_t probe_bytes = 8;

bool has_zeros_at(const File& file, std::size_t offset) {
  return file.read(offset, probe_bytes).find_first_not_of('\0') == std::string::npos;
}

void check_tail(Buffers& buffers, const File& file, const std::vector<PlainUse>& uses, Rig& rig) {
  // Textures may follow the last accessor, and are not read.
  std::size_t end = 0;
  for (const PlainUse& plain : uses) end = std::max(end, end_of_view(plain.view));
  if (end > file.size() || !has_zeros_at(file, end)) return;
  const std::size_t zeros_from = start_of_zeros(file, end);
  std::vector<std::string> odd;
  for (const auto& [use, json, view] : uses) {
    if (end_of_view(view) <= zeros_from) continue;
    const Elements elements = open_accessor(buffers, use.reference, json.at("type").string()).elements;
    const std::size_t first = view.count_or("byteOffset", 0) + json.count_or("byteOffset", 0);
    const std::size_t sound =
        (zeros_from - std::min(first, zeros_from) + elements.stride - 1) / elements.stride;
    if (sound >= elements.count) continue;
    const bool is_odd = use.odd_from > 0 && elements.count - sound >= use.odd_from;
    if (bounds_rule_out_zero(json) || (is_odd && use.odd_is_impossible)) {
      json.fail(
          fmt::format("the buffer ends in zeros where these {} should be, so the file is damaged; "
                      "export or copy it again",
                      use.holds));
    }
    if (is_odd && std::ranges::count(odd, use.holds) == 0) odd.emplace_back(use.holds);
  }
  if (odd.empty()) return;
  rig.notices.push_back(fmt::format(
      "the buffer ends in zeros, which were read as {}; unless that is meant, the file is damaged",
      listed(odd)));
}

}  // namespace

void check_zeros(Buffers& buffers, Rig& rig) {
  std::optional<UsesByBuffer> uses;  // gathered once, and only if a buffer ends in zeros
  for (std::size_t buffer = 0; buffer < buffers.root().array_or_empty("buffers").size(); ++buffer) {
    const File* file = buffers.opened(buffer);
    if (file == nullptr || file->size() < probe_bytes) continue;
    if (!has_zeros_at(*file, file->size() - probe_bytes)) continue;
    if (!uses) uses = plain_uses(buffers.root());
    check_tail(buffers, *file, (*uses)[buffer], rig);
  }
  std::vector<std::string> unturned;
  for (const Node& node : rig.nodes) {
    const Quat& q = node.rest.rotation;
    if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0) unturned.push_back(node.name);
  }
  if (unturned.empty()) return;
  rig.notices.push_back(
      fmt::format("the rotation of {} is all zeros, and was read as none", listed(unturned)));
}

}  // namespace riglint::gltf
