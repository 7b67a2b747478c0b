#include "formats/native/node_names.hpp"

#include <algorithm>
#include <iterator>

#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint::native {

NodeNames::NodeNames(const Rig& rig, Namespaces namespaces) : rig_(rig) {
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    by_name_.emplace(rig.nodes[id].name, id);
    const std::string name = composed(rig.nodes[id].name);
    if (!is_ascii(name)) by_composed_name_.emplace(name, id);
    if (namespaces == Namespaces::ignored) by_bare_name_.emplace(without_namespace(name), id);
  }
}

std::optional<NodeId> NodeNames::find_in(const Index& index, std::string_view name, JsonValue place) const {
  const auto [first, end] = index.equal_range(std::string(name));
  if (first == end) return std::nullopt;
  if (std::next(first) == end) return first->second;
  NodeId earliest = no_id;
  for (auto at = first; at != end; ++at) earliest = std::min(earliest, at->second);
  place.fail(fmt::format("several nodes are named \"{}\"; give a path, such as \"{}\"", name,
                         node_path(rig_, earliest)));
}

std::optional<NodeId> NodeNames::find(std::string_view name, JsonValue place) const {
  if (const auto id = find_in(by_name_, name, place)) return id;
  if (const auto id = find_in(by_composed_name_, composed(name), place)) return id;
  if (name.starts_with('/') || name.starts_with('#')) {
    const std::vector<NodeId> found = find_nodes(rig_, name);
    if (!found.empty()) return found.front();
  }
  return find_in(by_bare_name_, composed(without_namespace(name)), place);
}

NodeId NodeNames::at(std::string_view name, JsonValue place) const {
  const std::optional<NodeId> id = find(name, place);
  if (!id) fail_unknown_node(rig_.nodes, name, place);
  return *id;
}

void fail_unknown_node(const std::vector<Node>& nodes, std::string_view name, JsonValue place) {
  place.fail(fmt::format("no node is named \"{}\"{}", name, did_you_mean(name, names_of(nodes))));
}

}  // namespace riglint::native
