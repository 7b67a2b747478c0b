// A player may see any skin or scene, so each is compared with its partner. Most changes show in all of them,
// and are told once.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/difference.hpp"
#include "compare/versions.hpp"

namespace riglint {

/// For each version, the name of a skin or scene; with none, its usual one.
using VariantPair = Both<std::optional<std::string>>;

/// Which skins or scenes of two versions go together.
struct VariantPlan {
  std::optional<VariantPair> first;  // where the two usual ones are not a pair
  std::vector<VariantPair> others;
  Both<std::vector<Variant>> unpaired;
};

/// Takes each version in its usual skin or scene.
VariantPlan plan_variants(const Rig& before, const Rig& after);

/// The changes that the results so far tell of.
class ToldChanges {
 public:
  /// Takes them in, if any is news: of a clip, node or part that was not told of, or a move twice as far.
  bool add_if_news(const RigDifference& difference);

 private:
  using Subject = std::pair<std::string_view, std::string>;  // a kind of change, and a name
  std::map<Subject, double> told_;                           // how far it moved
};

}  // namespace riglint
