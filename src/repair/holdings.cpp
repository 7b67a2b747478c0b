#include "repair/holdings.hpp"

#include <map>

#include "repair/correspondence.hpp"

namespace riglint {

std::vector<Holding> find_holdings(const RigFacts& facts, const RigFacts* stored) {
  const Rig& rig = facts.rig();
  const RigFacts& fullest = stored != nullptr ? *stored : facts;
  const Correspondence same(rig, fullest.rig());
  const std::vector<bool> is_joint = skin_joints(fullest.rig());
  std::map<std::string, int> name_counts;
  for (const Node& node : fullest.rig().nodes) ++name_counts[node.name];

  std::vector<Holding> holdings(rig.nodes.size());
  for (NodeId id = 0; id < holdings.size(); ++id) {
    const Node& node = rig.nodes[id];
    // Namesakes may each get a leaf in one list of edits.
    std::string name =
        node.name + "_scale" + (name_counts[node.name] > 1 ? std::to_string(node.place.index) : "");
    while (name_counts.contains(name)) name += '_';
    const NodeId there = same.nodes[id];
    holdings[id] = there == no_id
                       ? Holding{facts.skins(id), facts.holds_rigidly(id), facts.skins(id), name}
                       : Holding{fullest.skins(there), fullest.holds_rigidly(there), is_joint[there], name};
  }
  return holdings;
}

}  // namespace riglint
