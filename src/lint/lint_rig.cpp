#include "lint/lint_rig.hpp"

#include <algorithm>
#include <iterator>

#include "checks/registry.hpp"
#include "checks/squash_advice.hpp"
#include "lint/lint_clip.hpp"
#include "lint/settle.hpp"
#include "lint/workload.hpp"

namespace riglint {
namespace {

/// With no mesh, a node whose static scale is only a frame of a clip has no rest pose to be at fault in. The
/// clip shows what its scale does.
bool blames_a_posed_node(const RigFacts& facts, const Finding& finding) {
  return !facts.has_geometry() && finding.cause_id.type == ScaleSource::Type::node &&
         facts.rig().nodes[finding.cause_id.index].bind_scale.has_value();
}

Islands islands_to_play(const RigFacts& facts, std::size_t least) {
  std::optional<Islands> islands = Islands::of(facts, least);
  // What overflows at rest does so in every clip, whether that moves it or not.
  if (islands && is_measurable(Player(facts.rig(), nullptr).pose(0))) return std::move(*islands);
  return Islands::whole(facts);
}

/// Its findings and statuses are not yet settled.
RigResult run_checks(std::vector<ActiveCheck> checks, const Rig& rig, const LintJob& job,
                     const Workers& workers) {
  const std::vector<std::size_t> clips = job.clips ? *job.clips : chosen_clips(rig);
  const std::optional<double> fps = job.settings.fps;
  const RigFacts facts(rig, job.settings.roles(), job.settings.engine.value_or(Engine::none));
  const Islands islands = islands_to_play(facts, job.least_islands);
  require_bearable_work(islands, clips, fps, job.curves);
  const std::size_t reported = checks.size();
  for (const ActiveCheck& plotted :
       job.curves ? plotted_checks(rig, job.settings) : std::vector<ActiveCheck>()) {
    if (std::ranges::count(checks, plotted.check, &ActiveCheck::check) == 0) checks.push_back(plotted);
  }

  std::vector<ClipOutcome> outcomes(clips.size() + 1);  // the rest pose is last
  workers.pool.for_each(outcomes.size(), [&](std::size_t i) {
    const std::optional<std::size_t> index = i < clips.size() ? std::optional(clips[i]) : std::nullopt;
    outcomes[i] = lint_clip(DividedClip(islands, index, fps), checks, reported, job.curves, workers.pool);
    workers.advance(1.0 / static_cast<double>(outcomes.size()));
  });

  std::erase_if(outcomes.back().findings,
                [&](const Finding& finding) { return blames_a_posed_node(facts, finding); });

  RigResult result;
  for (ClipOutcome& outcome : outcomes) {
    std::ranges::move(outcome.findings, std::back_inserter(result.findings));
    outcome.result.overflows = !outcome.overflow.empty();
    if (&outcome != &outcomes.back()) result.clips.push_back(std::move(outcome.result));
  }
  for (std::size_t i = 0; i < reported; ++i) {
    if (checks[i].check->check_rig == nullptr) continue;
    const std::string reason = take_findings(
        checks[i], checks[i].check->check_rig({facts, clips, fps, workers.pool, islands}, checks[i].limits),
        result.findings);
    for (ClipResult& clip : result.clips) {
      if (clip.checks[i].reason.empty()) clip.checks[i].reason = reason;
    }
  }
  advise_on_code_squashes(facts, result.findings);
  for (Finding& finding : result.findings) {
    (rig.variant.kind == Variant::Kind::skin ? finding.skin : finding.scene) = rig.variant.name;
  }
  if (reported == 0) result.notices.emplace_back("no check is selected, so nothing was checked");
  // The rest pose has no status to say so.
  if (!outcomes.back().overflow.empty()) {
    result.notices.push_back(outcomes.back().overflow + ", so it was not checked");
  }
  return result;
}

}  // namespace

RigResult lint_rig(const Rig& rig, const LintJob& job, const Workers& workers) {
  RigResult result =
      run_checks(job.checks ? *job.checks : active_checks(rig, job.settings), rig, job, workers);
  settle_findings(result.findings);
  settle_statuses(result.clips, result.findings);
  return result;
}

}  // namespace riglint
