#include "lint/lint_clip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <utility>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/registry.hpp"
#include "measure/anchors.hpp"
#include "measure/frame.hpp"
#include "measure/rigid_clip.hpp"

namespace riglint {
namespace {

/// Vertices and areas are in single precision, where the product of two larger numbers overflows.
constexpr double largest_measurable = 1e19;

bool needs_frames(const ClipRun& run, std::span<const std::unique_ptr<ClipCheck>> started) {
  const std::optional<double> most_skew_deg = most_skew_if_rigid_deg(run);
  return !most_skew_deg || std::ranges::any_of(started, [&](const std::unique_ptr<ClipCheck>& check) {
    return check && check->needs_rigid_frames(*most_skew_deg);
  });
}

/// With no curves yet.
ClipOutcome play_through(ClipRun& run, std::span<const ActiveCheck> checks, std::size_t reported,
                         bool poses_all) {
  std::vector<std::unique_ptr<ClipCheck>> started;
  for (const ActiveCheck& active : checks) {
    const bool applies =
        active.check->start != nullptr && (run.clip != nullptr || active.check->checks_rest_pose);
    started.push_back(applies ? active.check->start(run, active.limits) : nullptr);
  }
  ClipOutcome out;
  Frame frame(run);
  const std::size_t frames = poses_all || needs_frames(run, started) ? run.timeline.size() : 0;
  for (std::size_t index = 0; index < frames; ++index) {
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

  out.result.name = run.clip->name;
  out.result.index = *run.clip_index;
  out.result.fps = run.timeline.fps();
  out.result.first_frame = run.timeline.frame(0);
  out.result.frames = run.timeline.size();
  return out;
}

/// Measures all curves, or else those that reports draw under these findings. Returns whether to keep them.
bool measure_drawn_curves(ClipRun& run, std::span<const ActiveCheck> checks,
                          std::span<const Finding> findings, bool all) {
  bool keeps = all;
  for (const ActiveCheck& active : checks) {
    const bool has_finding = std::ranges::count(findings, active.check->id, &Finding::check) > 0;
    for (const CheckCurve& curve : active.check->curves) {
      if (curve.measure != nullptr && (all || (curve.under_findings && has_finding))) curve.measure(run);
      keeps |= curve.under_findings && run.curves.contains(keys_of(curve).front());
    }
  }
  return keeps;
}

/// With its findings in the scene's numbers, and no curves yet.
ClipOutcome lint_excerpt(Excerpt& excerpt, std::span<const ActiveCheck> checks, std::size_t reported,
                         bool poses_all = false) {
  ClipOutcome out = play_through(excerpt.run(), checks, reported, poses_all);
  for (Finding& finding : out.findings) number_as_in_scene(finding, excerpt);
  return out;
}

/// Whether a check that gives no reason has looked at something.
bool has_work(const ClipRun& run) {
  return !run.scale_sources().empty() || std::ranges::any_of(run.rig.contacts, [&](const Contact& contact) {
    return run.clip != nullptr && !contact.frames.empty() && holds_in(contact, *run.clip);
  });
}

struct GroupOutcome {
  ClipOutcome outcome;
  bool has_work = false;
  Curves curves;
};

/// A check has run if it ran on any group that has work, as it has in a scene where any figure has a
/// contact.
std::string reason_over_groups(std::span<const GroupOutcome> groups, std::size_t check) {
  std::string first;
  for (const GroupOutcome& group : groups) {
    const std::string& reason = group.outcome.result.checks[check].reason;
    if (reason.empty() && group.has_work) return "";
    if (first.empty()) first = reason;
  }
  return first;
}

/// The curves that checks fill as they observe are distances from sound, so the largest of any group stands.
void keep_worst(const Curves& of_group, Curves& worst) {
  for (const auto& [name, values] : of_group) {
    std::vector<double>& kept = worst[name];
    kept.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::abs(values[i]) > std::abs(kept[i])) kept[i] = values[i];
    }
  }
}

/// Where a check allows, it runs on one group at a time.
ClipOutcome lint_groups(const DividedClip& scene, Excerpt& moved, std::span<const ActiveCheck> checks,
                        ThreadPool& pool) {
  std::vector<ActiveCheck> apart;
  std::vector<ActiveCheck> together;
  for (const ActiveCheck& active : checks) (active.check->judges_apart ? apart : together).push_back(active);
  if (apart.empty()) return lint_excerpt(moved, checks, checks.size());

  ClipOutcome out = lint_excerpt(moved, together, together.size());
  std::vector<GroupOutcome> groups(scene.groups().size());
  pool.for_each(groups.size(), [&](std::size_t i) {
    Excerpt group(scene, scene.groups()[i], pool, &moved.run());
    groups[i] = {lint_excerpt(group, apart, apart.size()), has_work(group.run()),
                 std::move(group.run().curves)};
  });
  for (GroupOutcome& group : groups) {
    std::ranges::move(group.outcome.findings, std::back_inserter(out.findings));
    keep_worst(group.curves, moved.run().curves);
  }
  for (std::size_t i = 0, next_apart = 0; i < checks.size(); ++i) {
    if (!checks[i].check->judges_apart) continue;
    const std::string reason = reason_over_groups(groups, next_apart++);
    out.result.checks.insert(
        out.result.checks.begin() + static_cast<std::ptrdiff_t>(i),
        {.check = std::string(checks[i].check->id), .reason = out.overflow.empty() ? reason : out.overflow});
  }
  return out;
}

}  // namespace

bool is_measurable(const Pose& pose) {
  for (NodeId id = 0; id < pose.nodes.size(); ++id) {
    const Affine& m = pose.drawn(id);
    const Vec3 sum =
        glm::abs(m.linear[0]) + glm::abs(m.linear[1]) + glm::abs(m.linear[2]) + glm::abs(m.translation);
    if (!(sum.x + sum.y + sum.z < largest_measurable)) return false;
  }
  return true;
}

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

void measure_curves(ClipRun& run, std::span<const ActiveCheck> checks) {
  play_through(run, checks, 0, true);
  if (run.clip != nullptr) measure_drawn_curves(run, checks, {}, true);
}

ClipOutcome lint_clip(const DividedClip& scene, std::span<const ActiveCheck> checks, std::size_t reported,
                      bool curves, ThreadPool& pool) {
  // Curves that are asked for are the whole rig's. Where that is the excerpt, one playing gives them too.
  const bool plots = curves && scene.islands().is_whole();
  const std::span<const ActiveCheck> playing = plots ? checks : checks.first(reported);
  Excerpt moved(scene, scene.moved(), pool);
  ClipOutcome out = scene.groups().size() < 2 ? lint_excerpt(moved, playing, reported, plots)
                                              : lint_groups(scene, moved, playing, pool);
  ClipRun& run = moved.run();
  if (run.clip == nullptr) return out;
  if (curves && !plots) {
    const RigFacts& facts = scene.islands().facts();
    ClipRun whole(facts, run.clip_index, &facts.rig().clips[out.result.index], run.timeline, pool, nullptr);
    measure_curves(whole, checks);
    out.result.curves = std::move(whole.curves);
  } else if (measure_drawn_curves(run, playing, out.findings, plots)) {
    out.result.curves = std::move(run.curves);
  }
  return out;
}

}  // namespace riglint
