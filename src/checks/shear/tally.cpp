#include "checks/shear/tally.hpp"

#include <algorithm>
#include <tuple>

#include "checks/finding.hpp"

namespace riglint {

void ShearTally::add(const Blame& blame, Excuse excuse, const Pose& pose, int frame) {
  SkewedNode& skewed = by_cause_[{pose.nodes[blame.culprit].scaled_by, blame.kind}][{blame.node, excuse}];
  add_frame(skewed.frames, frame);
  constexpr double same_frame_deg = 1e-4;  // of equal frames, keep the first
  if (skewed.worst.skew_deg > 0 && blame.skew_deg <= skewed.worst.skew_deg + same_frame_deg) return;
  skewed = {blame, frame, pose.values.nodes[blame.culprit].scale, std::move(skewed.frames)};
}

std::vector<SkewCause> ShearTally::causes(const RigFacts& facts, const std::vector<bool>& pops) const {
  std::vector<SkewCause> found;
  for (const auto& [cause, nodes] : by_cause_) {
    std::map<Excuse, std::vector<const SkewedNode*>> by_excuse;
    for (const auto& [key, skewed] : nodes) {
      const bool popping = key.second == Excuse::none && !pops.empty() && pops[key.first];
      by_excuse[popping ? Excuse::popping : key.second].push_back(&skewed);
    }
    auto& [excuse, speaking] = *by_excuse.begin();
    // Children that only follow their parent share its skew, so of equals the topmost is named. Names, not
    // the file's order, settle the rest.
    const auto angle_of = [](const SkewedNode* skewed) { return skewed->worst.skew_deg; };
    const double worst_deg = angle_of(std::ranges::max(speaking, {}, angle_of));
    std::ranges::stable_sort(speaking, {}, [&](const SkewedNode* skewed) {
      const NodeId node = skewed->worst.node;
      return std::tuple<bool, std::uint32_t, std::string_view>(
          angle_of(skewed) < worst_deg - skew_noise_deg, facts.depth(node), facts.rig().nodes[node].name);
    });
    found.push_back({cause.first, cause.second, excuse, std::move(speaking)});
  }
  return found;
}

}  // namespace riglint
