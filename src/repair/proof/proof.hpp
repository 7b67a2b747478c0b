// A clean lint is no proof, since deleting the squash passes too. A repair is read back from its own bytes,
// and must both mend its findings and draw what the rig drew before, within the bounds that it claimed.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/difference.hpp"
#include "repair/proof/picture.hpp"
#include "repair/version.hpp"

namespace riglint {

/// Gives a difference the faults that came, grew and went. Waived ones are left out.
void compare_faults(const RepairedVersion& before, const RepairedVersion& after, RigDifference& difference);

/// The same for versions that have not been compared as `diff` does.
FindingDifferences fault_changes(const RepairedVersion& before, const RepairedVersion& after,
                                 const Correspondence& same);

/// What a repair says of itself.
struct Claim {
  RepairStage stage;
  const FindingGroup& mends;
  const Proposal& proposal;
  Footprint footprint;
};

struct Verdict : PictureVerdict {
  std::vector<Finding> mended;
};

/// Judges claims whose footprints do not meet, and whose edits were made together.
class Proof {
 public:
  /// Whether a finding may grow for now, because a later stage is to repair it.
  using MayWorsen = std::function<bool(const RigFacts&, RepairStage, const Finding&)>;

  Proof(std::span<const Claim> claims, MayWorsen may_worsen, std::optional<double> fps, ThreadPool& pool);

  /// The rig that the claims are about. It comes first.
  void examine(const RepairedVersion& before, const RepairedVersion& after, const RigChange& change,
               const ClipsElsewhere& elsewhere);
  /// Another reading of the same files, such as another skin. `where` ends its objections: "in the skin elf".
  void examine_view(const Rig& claimed, const RepairedVersion& before, const RepairedVersion& after,
                    const std::string& where);

  /// One that cannot be laid on any one claim.
  [[nodiscard]] const std::optional<std::string>& objection() const { return objection_; }
  /// One for each claim.
  [[nodiscard]] std::vector<Verdict>& verdicts() { return verdicts_; }
  [[nodiscard]] bool holds() const;

 private:
  struct View;

  void examine(const View& view);
  void judge_pictures(const View& view, std::span<const IslandList> islands);
  void judge_findings(const View& view, const IslandOwners& owners);
  void object(const View& view, std::optional<std::size_t> claim, const std::string& reason);

  std::span<const Claim> claims_;
  MayWorsen may_worsen_;
  std::optional<double> fps_;
  ThreadPool& pool_;
  std::optional<std::string> objection_;
  std::vector<Verdict> verdicts_;
};

}  // namespace riglint
