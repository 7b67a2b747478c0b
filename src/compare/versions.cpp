#include "compare/versions.hpp"

#include <algorithm>

#include "simulate/borrow/binding.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A rug is seen by its width, so a figure is taken to be at least this share of its size tall.
constexpr double least_height_share = 0.1;

double height_of_figure(const Figure& figure) {
  return std::max(figure.height, least_height_share * figure.size);
}

}  // namespace

Versions::Versions(const RigFacts& old_facts, const RigFacts& new_facts) : facts_{&old_facts, &new_facts} {
  const borrow::Basis basis = borrow::world_basis(new_facts.rig(), old_facts.rig());
  to_old_ = {Mat3{1.0}, basis.donor_from_rig * basis.size};
}

double Versions::height_at_node(NodeId node) const {
  const Figure* figure = facts(old_side).figures().of(node);
  return figure != nullptr && figure->size > 0 ? height_of_figure(*figure) : height();
}

double Versions::height_at_part(std::uint32_t part) const {
  const Figures& figures = facts(old_side).figures();
  const Figure& figure = figures.all[figures.by_part[part]];
  return figure.size > 0 ? height_of_figure(figure) : height();
}

bool is_bone_tip(const RigFacts& facts, NodeId node) {
  const std::vector<Node>& nodes = facts.rig().nodes;
  const NodeId parent = nodes[node].parent;
  return parent != no_id && facts.children(node).empty() && !facts.holds_geometry(node) &&
         nodes[node].name.starts_with(nodes[parent].name) && ascii_lower(nodes[node].name).ends_with("end");
}

bool is_unnamed(std::string_view name) {
  return name.size() > 1 && name[0] == '#' && name.find_first_not_of("0123456789", 1) == std::string::npos;
}

}  // namespace riglint
