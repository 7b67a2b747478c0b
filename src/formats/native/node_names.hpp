#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// Finds the nodes that a file names, in a rig of any format. The rig's nodes must outlive it, unchanged.
class NodeNames {
 public:
  enum class Namespaces : bool { exact, ignored };

  explicit NodeNames(const Rig& rig, Namespaces namespaces = Namespaces::exact);

  /// By name, else by path or "#INDEX". Fails where several nodes answer to the name.
  [[nodiscard]] std::optional<NodeId> find(std::string_view name, JsonValue place) const;
  /// The same, but fails where there is none.
  [[nodiscard]] NodeId at(std::string_view name, JsonValue place) const;
  [[nodiscard]] NodeId at(JsonValue name) const { return at(name.string(), name); }

 private:
  using Index = std::unordered_multimap<std::string, NodeId>;
  [[nodiscard]] std::optional<NodeId> find_in(const Index& index, std::string_view name,
                                              JsonValue place) const;

  const Rig& rig_;
  Index by_name_;
  Index by_composed_name_;  // only those that are not ASCII
  Index by_bare_name_;      // composed too
};

/// Fails at `place`, suggesting the nearest name among `nodes`.
[[noreturn]] void fail_unknown_node(const std::vector<Node>& nodes, std::string_view name, JsonValue place);

}  // namespace riglint::native
