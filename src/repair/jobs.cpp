#include "repair/jobs.hpp"

#include <algorithm>

#include "measure/scale_sources.hpp"
#include "repair/repairs/samples.hpp"

namespace riglint {
namespace {

/// Nothing for a finding in a clip that the cutout lacks.
std::optional<Finding> in_cutout(Finding finding, const Cutout& cutout) {
  const RigSubset& kept = cutout.kept();
  if (finding.clip_index) {
    finding.clip_index = cutout.clips().in_cut(static_cast<std::uint32_t>(*finding.clip_index));
    if (finding.clip_index == no_id) return std::nullopt;
  }
  std::uint32_t& cause = finding.cause_id.index;
  switch (finding.cause_id.type) {
    case ScaleSource::Type::node: cause = kept.nodes.in_cut(cause); break;
    case ScaleSource::Type::deformer: cause = kept.deformers.in_cut(cause); break;
    case ScaleSource::Type::morph: cause = kept.parameters.in_cut(cause); break;
    case ScaleSource::Type::constraint: break;  // such a rig is never cut
  }
  finding.node_id = kept.nodes.in_cut(finding.node_id);
  return finding;
}

void take_to_whole(Proposal& proposal, const Cutout& cutout) {
  const Renumbering to_whole = cutout.to_whole();
  for (Edit& edit : proposal.edits) renumber(edit, to_whole);
  for (std::size_t& clip : proposal.allowance.clips) clip = cutout.clips()[clip];
  proposal.replants_from = cutout.kept().nodes.in_whole(proposal.replants_from);
}

}  // namespace

JobPlanner::JobPlanner(const RepairedVersion& version, const Partition& partition,
                       std::span<const Holding> holdings, const RigSettings& settings, ThreadPool& pool)
    : partition_(partition),
      holdings_(holdings),
      settings_(settings),
      first_mix_(first_mix(version.rig)),
      pool_(pool) {
  for (const Finding& finding : version.linted.findings) {
    const NodeId node = scaled_node(version.facts, finding.cause_id);
    if (node != no_id) findings_by_island_.emplace(partition.island_of(node), &finding);
  }
}

std::variant<RepairJob, Declined> JobPlanner::plan(RepairStage stage, const FindingGroup& group,
                                                   const IslandList& islands) const {
  KeptIndices clips = partition_.clips_on(islands);
  for (std::uint32_t clip = 0; islands.size() == partition_.size() && clip < partition_.cutters().size();
       ++clip) {
    clips.push_back(clip);
  }
  for (const Finding& finding : group) {
    clips.push_back(static_cast<std::uint32_t>(finding.clip_index.value_or(no_id)));
  }
  clips.settle();
  const Cutout cutout(partition_.facts(), partition_.subset_of(islands), partition_.cutters(),
                      std::move(clips));

  std::vector<Holding> holdings;
  for (const NodeId node : cutout.kept().nodes) holdings.push_back(holdings_[node]);
  const auto add = [&](const Finding& finding, std::vector<Finding>& to) {
    if (std::optional<Finding> cut = in_cutout(finding, cutout)) to.push_back(std::move(*cut));
  };
  FindingGroup own;
  for (const Finding& finding : group) add(finding, own);
  std::vector<Finding> nearby;
  for (const std::uint32_t island : islands) {
    for (auto [each, end] = findings_by_island_.equal_range(island); each != end; ++each) {
      if (each->second->clip_index == group.front().clip_index) add(*each->second, nearby);
    }
  }
  Proposals proposals = propose({cutout.rig(), cutout.facts(), settings_,
                                 edit_kinds_for(cutout.rig(), group.front()), pool_, nearby, holdings},
                                stage, own);
  if (const auto* declined = std::get_if<Declined>(&proposals)) return *declined;
  RepairJob job{group};
  for (Proposal& proposal : std::get<std::vector<Proposal>>(proposals)) {
    take_to_whole(proposal, cutout);
    finish(group, job.proposals.emplace_back(std::move(proposal)));
  }
  return job;
}

void JobPlanner::finish(const FindingGroup& group, Proposal& proposal) const {
  std::erase_if(proposal.edits,
                [&](const Edit& edit) { return clip_of(edit).value_or(0) >= first_mix_ && clip_of(edit); });
  if (edit_kinds_for(partition_.facts().rig(), group.front()).ramps_steps()) {
    ramp_steps_together(proposal.edits);
  }
  std::vector<std::size_t>& clips = proposal.allowance.clips;
  std::erase_if(clips, [&](std::size_t clip) { return clip >= first_mix_; });
  for (std::size_t clip = first_mix_; clip < partition_.cutters().size(); ++clip) clips.push_back(clip);
}

std::vector<Edit> joined_edits(std::span<const Proposal* const> proposals, std::size_t node_count) {
  std::vector<Edit> all;
  NodeId leaves_before = 0;
  const Renumbering after_them{.node = [&](NodeId id) { return id < node_count ? id : id + leaves_before; }};
  for (const Proposal* proposal : proposals) {
    for (const Edit& edit : proposal->edits) renumber(all.emplace_back(edit), after_them);
    leaves_before +=
        static_cast<NodeId>(std::ranges::count(proposal->edits, Edit::Kind::add_leaf, &Edit::kind));
  }
  return all;
}

}  // namespace riglint
