#include "lint/lint_rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "checks/mitigation.hpp"
#include "checks/registry.hpp"
#include "lint/settle.hpp"
#include "lint/workload.hpp"
#include "measure/frame.hpp"
#include "support/capacity.hpp"

namespace riglint {
namespace {

/// Vertices and areas are in single precision, where the product of two larger numbers overflows.
constexpr double largest_measurable = 1e19;
/// Each skin is read and linted afresh.
constexpr capacity::Limit skins_in_a_run{1000, "skins"};

std::vector<std::size_t> chosen_clips(const Rig& rig, const std::vector<std::string>& patterns) {
  std::vector<std::size_t> clips(patterns.empty() ? rig.clips.size() : 0);
  std::iota(clips.begin(), clips.end(), 0);
  for (const std::string& pattern : patterns) {
    std::ranges::copy(find_clips(rig, pattern), std::back_inserter(clips));
  }
  std::ranges::sort(clips);
  clips.erase(std::unique(clips.begin(), clips.end()), clips.end());
  return clips;
}

bool is_measurable(const Pose& pose) {
  for (NodeId id = 0; id < pose.nodes.size(); ++id) {
    const Affine& m = pose.drawn(id);
    const Vec3 sum =
        glm::abs(m.linear[0]) + glm::abs(m.linear[1]) + glm::abs(m.linear[2]) + glm::abs(m.translation);
    if (!(sum.x + sum.y + sum.z < largest_measurable)) return false;
  }
  return true;
}

struct ClipOutcome {
  ClipResult result;
  std::vector<Finding> findings;
  std::string overflow;  // why no check can vouch for the clip; empty where every frame is measurable
};

/// Moves an outcome's findings to `findings`. Returns why all or part of the check did not run.
std::string take_findings(const ActiveCheck& active, Outcome outcome, std::vector<Finding>& findings) {
  for (Finding& finding : outcome.findings) {
    if (!std::isfinite(finding.value + finding.limit + finding.displacement.value_or(0))) {
      outcome.skipped_because = "a measurement is not finite";
      continue;
    }
    finding.check = active.check->id;
    if (active.severity_by == SeverityBy::limits) finding.mitigation = {};
    if (active.severity &&
        (active.check->group->notes_count || mitigated_severity(finding) != Severity::note)) {
      finding.severity = *active.severity;
      finding.mitigation = {};
    }
    findings.push_back(std::move(finding));
  }
  return std::move(outcome.skipped_because);
}

/// Checks past `reported` run only for their curves.
ClipOutcome lint_clip(ClipRun& run, std::span<const ActiveCheck> checks, std::size_t reported, bool curves) {
  std::vector<std::unique_ptr<ClipCheck>> started;
  for (const ActiveCheck& active : checks) {
    const bool applies =
        active.check->start != nullptr && (run.clip != nullptr || active.check->checks_rest_pose);
    started.push_back(applies ? active.check->start(run, active.limits) : nullptr);
  }
  ClipOutcome out;
  Frame frame(run);
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    frame.seek(index);
    if (out.overflow.empty() && !is_measurable(frame.pose())) {
      out.overflow =
          fmt::format("{} is not finite, or too large to measure",
                      run.clip != nullptr ? fmt::format("frame {}", frame.number()) : "the rest pose");
    }
    for (const auto& check : started) {
      if (check) check->observe(frame);
    }
  }
  for (std::size_t i = 0; i < reported; ++i) {
    const std::string reason = started[i] ? take_findings(checks[i], started[i]->finish(), out.findings) : "";
    out.result.checks.push_back(
        {.check = std::string(checks[i].check->id), .reason = out.overflow.empty() ? reason : out.overflow});
  }
  if (run.clip == nullptr) return out;

  bool keeps_curves = curves;
  for (const ActiveCheck& active : checks) {
    for (const CheckCurve& curve : active.check->curves) {
      if (curves && curve.measure != nullptr) curve.measure(run);
      keeps_curves |= curve.under_findings && run.curves.contains(keys_of(curve).front());
    }
  }
  if (keeps_curves) out.result.curves = run.curves;
  out.result.name = run.clip->name;
  out.result.index = *run.clip_index;
  out.result.fps = run.timeline.fps();
  out.result.first_frame = run.timeline.frame(0);
  out.result.frames = run.timeline.size();
  return out;
}

/// With no mesh, a node whose static scale is only a frame of a clip has no rest pose to be at fault in. The
/// clip shows what its scale does.
bool blames_a_posed_node(const RigFacts& facts, const Finding& finding) {
  return !facts.has_geometry() && finding.cause_id.type == ScaleSource::Type::node &&
         facts.rig().nodes[finding.cause_id.index].bind_scale.has_value();
}

/// Its findings and statuses are not yet settled.
RigResult run_checks(std::vector<ActiveCheck> checks, const Rig& rig, const LintJob& job,
                     const Workers& workers) {
  const std::vector<std::size_t> clips = chosen_clips(rig, job.clips);
  const std::optional<double> fps = job.settings.fps;
  require_bearable_work(rig, clips, fps);
  const std::size_t reported = checks.size();
  for (const ActiveCheck& plotted :
       job.curves ? plotted_checks(rig, job.settings) : std::vector<ActiveCheck>()) {
    if (std::ranges::count(checks, plotted.check, &ActiveCheck::check) == 0) checks.push_back(plotted);
  }

  const RigFacts facts(rig, job.settings.roles(), job.settings.engine.value_or(Engine::none));
  std::vector<ClipOutcome> outcomes(clips.size() + 1);  // the rest pose is last
  workers.pool.for_each(outcomes.size(), [&](std::size_t i) {
    ClipRun run(facts, i < clips.size() ? std::optional(clips[i]) : std::nullopt, fps, workers.pool);
    outcomes[i] = lint_clip(run, checks, reported, job.curves);
    workers.advance(1.0 / static_cast<double>(outcomes.size()));
  });

  std::erase_if(outcomes.back().findings,
                [&](const Finding& finding) { return blames_a_posed_node(facts, finding); });

  RigResult result;
  for (ClipOutcome& outcome : outcomes) {
    std::ranges::move(outcome.findings, std::back_inserter(result.findings));
    if (&outcome != &outcomes.back()) result.clips.push_back(std::move(outcome.result));
  }
  for (std::size_t i = 0; i < reported; ++i) {
    if (checks[i].check->check_rig == nullptr) continue;
    const std::string reason = take_findings(
        checks[i], checks[i].check->check_rig({facts, clips, fps, workers.pool}, checks[i].limits),
        result.findings);
    for (ClipResult& clip : result.clips) {
      if (clip.checks[i].reason.empty()) clip.checks[i].reason = reason;
    }
  }
  for (Finding& finding : result.findings) finding.skin = rig.skin;
  if (reported == 0) result.notices.emplace_back("no check is selected, so nothing was checked");
  // The rest pose has no status to say so.
  if (!outcomes.back().overflow.empty()) {
    result.notices.push_back(outcomes.back().overflow + ", so it was not checked");
  }
  return result;
}

void add_skin(RigResult& result, RigResult skin) {
  std::ranges::move(skin.findings, std::back_inserter(result.findings));
  for (std::size_t c = 0; c < std::min(result.clips.size(), skin.clips.size()); ++c) {
    ClipResult& clip = result.clips[c];
    if (skin.clips[c].curves.size() > clip.curves.size()) clip.curves = std::move(skin.clips[c].curves);
    for (std::size_t i = 0; i < clip.checks.size(); ++i) {
      if (skin.clips[c].checks[i].reason.empty()) clip.checks[i].reason.clear();
    }
  }
}

RigResult settled(RigResult result) {
  settle_findings(result.findings);
  settle_statuses(result.clips, result.findings);
  return result;
}

}  // namespace

RigResult lint_rig(const Rig& rig, const LintJob& job, const Workers& workers, const RigInSkin& in_skin) {
  const std::vector<ActiveCheck> checks = active_checks(rig, job.settings);
  if (in_skin) capacity::require(static_cast<double>(rig.skins.size()), skins_in_a_run, "--skin all");
  RigResult result = run_checks(checks, rig, job, workers);
  for (const std::string& skin : rig.skins) {
    if (!in_skin || skin == rig.skin) continue;
    add_skin(result, run_checks(checks, in_skin(skin), {job.settings, job.clips}, {workers.pool}));
  }
  return settled(std::move(result));
}

RigResult lint_rig_with(std::span<const ActiveCheck> checks, const Rig& rig, const LintJob& job,
                        const Workers& workers) {
  return settled(run_checks({checks.begin(), checks.end()}, rig, job, workers));
}

void measure_curves(ClipRun& run, std::span<const ActiveCheck> checks) { lint_clip(run, checks, 0, true); }

}  // namespace riglint
