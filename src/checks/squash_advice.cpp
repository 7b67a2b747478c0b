#include "checks/squash_advice.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/squash_sites.hpp"

namespace riglint {
namespace {

constexpr auto checks_of_one_pose =
    std::to_array<std::string_view>({"shear", "anchor-displacement", "engine-difference"});

struct GameAdvice {
  bool is_safe = false;
  std::vector<Remedy> remedies;
};

std::vector<Remedy> remedies_in_the_game(const Rig& rig, NodeId squashed, const SquashSites& sites,
                                         bool is_safe) {
  using enum Remedy::Kind;
  if (is_safe || sites.tops.empty()) {
    return {{squash_less, rig.nodes[squashed].name}, {waive, rig.nodes[squashed].name}};
  }
  if (const SquashSite* best = sites.safe()) return {{squash_another, rig.nodes[best->node].name}};
  std::vector<std::string> tops;
  tops.reserve(sites.tops.size());
  for (const NodeId top : sites.tops) tops.push_back(rig.nodes[top].name);
  return {remedy_for_all(squash_a_parent, std::move(tops))};
}

GameAdvice advice_on(const RigFacts& facts, NodeId squashed) {
  const Figure* figure = facts.figures().of(squashed);
  const SquashSites sites =
      figure != nullptr ? find_squash_sites(facts, *figure, figures_to_squash(facts)) : SquashSites{};
  const bool is_safe = std::ranges::any_of(
      sites.best_first, [&](const SquashSite& site) { return site.node == squashed && site.is_safe(); });
  return {is_safe, remedies_in_the_game(facts.rig(), squashed, sites, is_safe)};
}

}  // namespace

void advise_on_code_squashes(const RigFacts& facts, std::vector<Finding>& findings) {
  const Rig& rig = facts.rig();
  const auto is_by_code = [&](const Finding& finding) { return finding.cause_type == "squash"; };
  std::erase_if(findings, [&](const Finding& finding) {
    return is_by_code(finding) && std::ranges::count(checks_of_one_pose, finding.check) == 0;
  });
  std::map<NodeId, GameAdvice> by_node;
  for (Finding& finding : findings) {
    if (!is_by_code(finding)) continue;
    const NodeId node = rig.deformers[finding.cause_id.index].node;
    if (!by_node.contains(node)) by_node[node] = advice_on(facts, node);
    set_remedies(finding, rig, by_node[node].remedies);
    // Any squash of a whole figure skews its turned limbs, and the user has said that this one is meant.
    if (by_node[node].is_safe && finding.check == "shear") {
      mitigate(finding, {keeps_shear(facts.engine(), rig) ? Severity::note : Severity::warning,
                         "any squash of the whole figure does that"});
    }
  }
}

}  // namespace riglint
