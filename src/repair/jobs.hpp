// A job is one group of findings, with the ways in which it might be repaired. Those are worked out on the
// group's own cutout, so that a job costs the same in a level as it would alone.
#pragma once

#include <deque>
#include <map>
#include <variant>

#include "repair/footprint.hpp"
#include "repair/version.hpp"

namespace riglint {

struct RepairJob {
  FindingGroup group;
  std::deque<Proposal> proposals;  // still to be tried, best first; in the whole rig's numbers
  std::string first_reason;        // why the best one failed
};

class JobPlanner {
 public:
  /// All must outlive it.
  JobPlanner(const RepairedVersion& version, const Partition& partition, std::span<const Holding> holdings,
             const RigSettings& settings, ThreadPool& pool);

  /// `islands` are those that its tops reach.
  [[nodiscard]] std::variant<RepairJob, Declined> plan(RepairStage stage, const FindingGroup& group,
                                                       const IslandList& islands) const;
  /// Readies a proposal for the editors. A mix has no keys of its own, and moves with its clips.
  void finish(const FindingGroup& group, Proposal& proposal) const;

 private:
  const Partition& partition_;
  std::span<const Holding> holdings_;
  const RigSettings& settings_;

  std::size_t first_mix_;
  ThreadPool& pool_;
  std::multimap<std::uint32_t, const Finding*> findings_by_island_;
};

/// As one list. Each proposal numbers its new leaves from `node_count`.
std::vector<Edit> joined_edits(std::span<const Proposal* const> proposals, std::size_t node_count);

}  // namespace riglint
