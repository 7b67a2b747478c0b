#include "report/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/describe.hpp"
#include "report/wording.hpp"
#include "rig/scale.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string axis_name(const Vec3& axis) {
  const int index = axis.x != 0 ? 0 : axis.y != 0 ? 1 : 2;
  return fmt::format("{}{}", axis[index] < 0 ? '-' : '+', "xyz"[index]);
}

std::string node_remarks(const Rig& rig, NodeId id, const Inspection::NodeRole& role) {
  constexpr std::string_view inherit_names[] = {"",
                                                "scale along its own axes",
                                                "all but its parent's scale",
                                                "no scale",
                                                "scale without shear",
                                                "only position",
                                                "no rotation",
                                                "no scale",
                                                "no scale or mirror"};
  const Node& node = rig.nodes[id];
  std::vector<std::string> remarks;
  if (role.holds_geometry) remarks.emplace_back(role.skins ? "skinned" : "mesh");
  if (is_off_rest(node.rest_scale(), Vec3{1.0}) || signs(node.rest_scale()) != Vec3{1.0}) {
    remarks.push_back("scale " + vector_text(rig, node.rest_scale()));
  }
  if (node.rest.inherit != Inherit::full) {
    remarks.push_back(fmt::format("inherits {}", inherit_names[static_cast<int>(node.rest.inherit)]));
  }
  return remarks.empty() ? "" : fmt::format("  [{}]", join(remarks, ", "));
}

void add_tree(const Rig& rig, const Inspection& found, std::vector<std::string>& lines) {
  constexpr std::size_t deepest_indent = 40;
  std::vector<std::vector<NodeId>> children(rig.nodes.size());
  std::vector<NodeId> waiting;
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    (rig.nodes[id].parent == no_id ? waiting : children[rig.nodes[id].parent]).push_back(id);
  }
  while (!waiting.empty()) {
    const NodeId id = waiting.back();
    waiting.pop_back();
    waiting.insert(waiting.end(), children[id].begin(), children[id].end());
    const std::string indent(2 * std::min(found.nodes[id].depth, deepest_indent), ' ');
    lines.push_back(
        fmt::format("{}- {}{}", indent, rig.nodes[id].name, node_remarks(rig, id, found.nodes[id])));
  }
}

std::string clip_line(std::size_t index, const Clip& clip, const Inspection::ClipSpan& span) {
  return fmt::format("#{} {}: frames {} at {} fps{}{}", index, clip.name, range_text(span.frames),
                     rounded(span.fps, 5), clip.loops == true ? ", loops" : "",
                     span.scaled_nodes.empty() ? "" : "; scales " + listed(span.scaled_nodes, 12));
}

std::vector<std::string> contact_lines(const Rig& rig) {
  const auto where = [&](const NodePoint& point) {
    return fmt::format("at {} in {}", vector_text(rig, point.offset),
                       point.node == no_id ? "the world" : rig.nodes[point.node].name);
  };
  std::vector<std::string> lines;
  for (const Contact& contact : rig.contacts) {
    lines.push_back(fmt::format("{} {}{}", contact.kind == Contact::Kind::floor ? "floor" : "pinned",
                                where(contact.point),
                                contact.clips.empty() ? "" : ", in " + listed(contact.clips)));
  }
  for (const Deformer& deformer : rig.deformers) {
    if (deformer.contact) {
      lines.push_back(fmt::format("of the deformer {}, {}", deformer.name, where(*deformer.contact)));
    }
  }
  if (lines.empty()) {
    lines.emplace_back("none declared, so the lowest vertex counts wherever it is on the floor");
  }
  return lines;
}

std::string floor_text(std::optional<double> level) {
  return level ? "floor at " + rounded(*level) : "no floor";
}

}  // namespace

std::string inspection_text(const Rig& rig, const Inspection& found, std::string_view path,
                            const EngineUse& engine) {
  std::size_t triangles = 0;
  for (const Part& part : rig.parts) triangles += rig.meshes[part.mesh].triangles.size();
  std::string out = fmt::format("{}: {}, {}D, {}, {}\nup {}, height {}{}\n", printable(path),
                                rig.origin().format, rig.dimensions, counted(rig.nodes.size(), "node"),
                                counted(triangles, "triangle"), axis_name(rig.up), rounded(found.height),
                                found.ground_level ? ", " + floor_text(found.ground_level) : "");
  if (engine.engine != Engine::none) {
    out += fmt::format("engine {}, from {}\n", engine_name(engine.engine), printable(engine.source));
  }
  const auto section = [&](std::string_view title, const std::vector<std::string>& lines) {
    if (!lines.empty()) out += fmt::format("\n{}\n", title);
    for (const std::string& line : lines) out += fmt::format("  {}\n", printable(line));
  };
  std::vector<std::string> figures;
  figures.reserve(found.figures.size());
  for (const Inspection::FigureSize& figure : found.figures) {
    figures.push_back(fmt::format("- {}: {}", listed(figure.parts),
                                  figure.is_scenery ? "scenery"
                                                    : fmt::format("height {}, {}", rounded(figure.height),
                                                                  floor_text(figure.floor_level))));
  }
  section("figures", figures);
  const auto names_of = [](const auto& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), [](const auto& item) { return "- " + item.name; });
    return names;
  };
  std::vector<std::string> tree;
  add_tree(rig, found, tree);
  section("nodes", tree);
  std::vector<std::string> clips(rig.clips.size());
  for (std::size_t i = 0; i < clips.size(); ++i) clips[i] = clip_line(i, rig.clips[i], found.clips[i]);
  section("clips", clips.empty() ? std::vector<std::string>{"none"} : clips);
  section("deformers", names_of(rig.deformers));
  section("constraints", names_of(rig.constraints));
  std::vector<std::string> variants;
  variants.reserve(rig.variants.size());
  for (const Variant& each : rig.variants) {
    variants.push_back(fmt::format("- {}{}", each.name, each == rig.variant ? " (shown)" : ""));
  }
  section(fmt::format("{}s", rig.variant.noun()), variants);
  section("contacts", contact_lines(rig));
  section("not simulated", rig.unsimulated);
  section("notes", rig.notices);
  return out;
}

}  // namespace riglint
