// Findings in, edits out. A repair only proposes: whether the animation survived is for the proof to say, by
// the bounds that come with the edits.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "checks/finding.hpp"
#include "lint/settings.hpp"
#include "measure/rig_facts.hpp"
#include "repair/holdings.hpp"
#include "rig/edits.hpp"
#include "rig/rig.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

enum class RepairStage : std::uint8_t {
  skin,
  rest_frame,
  wrap,
  static_scale,
  double_scale,
  drift,
  held,
  overshoot,
  seam,
  pivot,
  shear,      // also what an engine would draw differently
  rest_keys,  // for an engine that leaves one clip's scale on in the next
};

/// The rig is linted again after each. Accidents come first, as they upset every other measure. A pivot's
/// keys answer the scale, so that must be final by then. Shear comes after both, since it bakes scale into
/// positions, where no check can see it.
inline constexpr std::array repair_stages{
    RepairStage::skin,         RepairStage::rest_frame, RepairStage::wrap,  RepairStage::static_scale,
    RepairStage::double_scale, RepairStage::drift,      RepairStage::held,  RepairStage::overshoot,
    RepairStage::seam,         RepairStage::pivot,      RepairStage::shear, RepairStage::rest_keys};

/// None where there is no repair. Shear with a static cause is tried in that stage first.
std::optional<RepairStage> stage_of(const Finding& finding);

/// The file in which the finding would be repaired.
const Document& document_to_repair(const Rig& rig, const Finding& finding);

/// Those that this file takes.
EditKinds edit_kinds_for(const Rig& rig, const Finding& finding);

/// From the finding alone, in a file that takes these edits.
Fixable fixable(const Finding& finding, EditKinds kinds);

/// Why `fixable` is `no`: a clause for the user.
std::string why_not_tried(const Finding& finding, EditKinds kinds);

/// The rig as it was linted, with its contacts and borrowed clips, or a cutout of that.
struct RepairInput {
  const Rig& rig;
  const RigFacts& facts;
  const RigSettings& settings;
  EditKinds kinds;
  ThreadPool& pool;
  std::span<const Finding> findings;  // all that it has in the group's clip, notes too
  std::span<const Holding> holdings;  // by node
};

/// Findings that are repaired together or not at all.
using FindingGroup = std::vector<Finding>;

/// Of the findings that are to be tried, those that this stage repairs. A static scale that its own stage
/// leaves comes up again under shear. Node ids hold only until an edit is applied, so lint again after each
/// group that is taken.
std::vector<FindingGroup> groups_in_stage(const RigFacts& facts, RepairStage stage,
                                          std::span<const Finding> findings);

/// How far a repair may move things, at any moment, as shares of their figure's height.
struct Allowance {
  static constexpr double any = std::numeric_limits<double>::infinity();

  std::vector<std::size_t> clips;  // those that may move, sorted; every other must play as it did
  bool moves_rest_pose = false;
  double vertices = any;
  double joints = any;         // the origins of the rig's own nodes
  double contacts = any;       // declared contacts, and the lowest vertex, while they touch
  double planted = any;        // those of them that had no fault
  bool rebinds = false;        // vertices get another hold on their joints, and so other ways to go
  bool moves_origins = false;  // in every clip, under a picture that stays

  /// Whether it claims to draw what was drawn before, by other means. Any other repair is meant to be seen.
  [[nodiscard]] bool keeps_picture() const { return contacts != any; }
};

struct Proposal {
  std::string summary;  // one clause for the whole list: "move the squash of Spine to 3 leaves, in Land"
  std::vector<Edit> edits;
  Allowance allowance;
  /// Should it move a contact, the figure may be put back by this node, or by one above it.
  NodeId replants_from = no_id;
};

struct Declined {
  std::string reason;  // a clause for the user
};

/// At least one proposal, best first: the first that the proof accepts is taken.
using Proposals = std::variant<std::vector<Proposal>, Declined>;

/// The nodes from which a group's repair may reach down; `no_id` where it may reach anywhere.
std::vector<NodeId> tops_of(const RigFacts& facts, RepairStage stage, const FindingGroup& group);

Proposals propose(const RepairInput& input, RepairStage stage, const FindingGroup& group);

}  // namespace riglint
