#include "lint/lint_rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "checks/registry.hpp"
#include "lint/workload.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

std::set<const Check*> checks_in(const std::vector<std::string>& names) {
  std::set<const Check*> checks;
  for (const std::string& name : names) {
    for (const Check* check : checks_named(name)) checks.insert(check);
  }
  return checks;
}

struct ClipOutcome {
  ClipResult result;
  std::vector<Finding> findings;
};

void add_outcome(const ActiveCheck& active, Outcome outcome, ClipOutcome& out) {
  out.result.checks.push_back({std::string(active.check->id),
                               outcome.skipped_because.empty() ? Status::passed : Status::skipped,
                               outcome.skipped_because});
  for (Finding& finding : outcome.findings) {
    if (!std::isfinite(finding.value + finding.limit)) continue;  // an overflowing pose measures nothing
    finding.check = active.check->id;
    if (active.severity && (active.check->group->notes_count || finding.severity != Severity::note)) {
      finding.severity = *active.severity;
    }
    out.findings.push_back(std::move(finding));
  }
}

/// Checks past `reported` run only for their curves.
ClipOutcome lint_clip(ClipRun& run, std::span<const ActiveCheck> checks, std::size_t reported, bool curves) {
  std::vector<std::unique_ptr<ClipCheck>> workers;
  for (const ActiveCheck& active : checks) {
    workers.push_back(active.check->start != nullptr &&
                              (run.clip != nullptr || active.check->checks_rest_pose)
                          ? active.check->start(run, active.limits)
                          : nullptr);
  }
  Frame frame(run);
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    frame.seek(index);
    for (const auto& worker : workers) {
      if (worker) worker->observe(frame);
    }
  }
  ClipOutcome out;
  for (std::size_t i = 0; i < reported; ++i) {
    add_outcome(checks[i], workers[i] ? workers[i]->finish() : Outcome(), out);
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

}  // namespace

ActiveCheck activate(const Check& check, const Rig& rig, const RigSettings& settings) {
  ActiveCheck active{&check};
  for (const Limit& limit : check.limits) {
    const auto format_default = rig.default_limits.find(fmt::format("{}.{}", check.id, limit.name));
    active.limits[limit.name] =
        format_default != rig.default_limits.end() ? format_default->second : limit.default_value;
  }
  if (const auto configured = settings.checks.find(check.id); configured != settings.checks.end()) {
    for (const auto& [name, value] : configured->second.limits) active.limits[name] = value;
    for (const Limit& limit : check.limits) {
      if (limit.rises_with.empty() || configured->second.limits.contains(limit.name)) continue;
      active.limits[limit.name] = std::max(active.limits[limit.name], active.limits[limit.rises_with]);
    }
    active.severity = configured->second.severity;
  }
  return active;
}

std::vector<ActiveCheck> active_checks(const Rig& rig, const RigSettings& settings) {
  std::set<const Check*> selected = checks_in(settings.select.value_or(std::vector<std::string>{"default"}));
  selected.merge(checks_in(settings.extend_select));
  const std::set<const Check*> ignored = checks_in(settings.ignore);
  std::vector<ActiveCheck> active;
  for (const Check* check : all_checks()) {
    if (selected.contains(check) && !ignored.contains(check)) {
      active.push_back(activate(*check, rig, settings));
    }
  }
  return active;
}

RigResult lint_rig(const Rig& rig, std::span<const std::size_t> clips, const RigSettings& settings,
                   bool curves, const Crew& crew) {
  require_bearable_work(rig, clips, settings.fps);
  std::vector<ActiveCheck> checks = active_checks(rig, settings);
  const std::size_t reported = checks.size();
  for (const Check* check : checks_named(curves ? "default" : "")) {
    if (std::ranges::find(checks, check, &ActiveCheck::check) == checks.end()) {
      checks.push_back(activate(*check, rig, settings));
    }
  }

  const RigFacts facts(rig);
  std::vector<ClipOutcome> outcomes(clips.size() + 1);  // the rest pose is last
  crew.pool.for_each(outcomes.size(), [&](std::size_t i) {
    ClipRun run(facts, i < clips.size() ? std::optional(clips[i]) : std::nullopt, settings.fps, crew.pool);
    outcomes[i] = lint_clip(run, checks, reported, curves);
    crew.advance(1.0 / static_cast<double>(outcomes.size()));
  });

  for (std::size_t i = 0; i < reported; ++i) {
    if (checks[i].check->check_rig == nullptr) continue;
    Outcome outcome = checks[i].check->check_rig({facts, clips, settings.fps, crew.pool}, checks[i].limits);
    for (ClipOutcome& clip : outcomes) {
      if (clip.result.checks[i].reason.empty()) clip.result.checks[i].reason = outcome.skipped_because;
    }
    add_outcome(checks[i], std::move(outcome), outcomes.back());
  }

  RigResult result;
  for (ClipOutcome& outcome : outcomes) {
    std::ranges::move(outcome.findings, std::back_inserter(result.findings));
    if (&outcome != &outcomes.back()) result.clips.push_back(std::move(outcome.result));
  }
  return result;
}

std::vector<ActiveCheck> plotted_checks(const Rig& rig, RigSettings settings) {
  settings.extend_select.emplace_back(default_group.name);
  std::erase_if(settings.ignore, [](const std::string& name) {
    return std::ranges::count(checks_named(name), &default_group, &Check::group) > 0;
  });
  std::vector<ActiveCheck> checks = active_checks(rig, settings);
  std::erase_if(checks, [](const ActiveCheck& active) { return active.check->curves.empty(); });
  return checks;
}

void measure_curves(ClipRun& run, std::span<const ActiveCheck> checks) { lint_clip(run, checks, 0, true); }

void fold_findings(std::vector<Finding>& findings) {
  const auto order = [](const Finding& f) {
    // Rounded, so that noise does not decide between a left side and a right.
    const double size = std::round(1e4 * std::log(magnitude(f) + 1e-300));
    return std::tuple<int, std::string_view, std::string_view, double, std::optional<std::size_t>,
                      std::string_view>(-static_cast<int>(f.severity), f.check, f.kind, -size, f.clip_index,
                                        f.cause_path);
  };
  std::ranges::stable_sort(findings, {}, order);

  using Key = std::tuple<std::string, std::string, std::string, std::string>;
  const auto key_of = [](const Finding& f) {
    return kind_of(f).once_per_file ? Key{f.check, f.kind, "", ""}
                                    : Key{f.check, f.kind, f.cause_type, f.cause_path};
  };
  std::map<Key, std::pair<Severity, double>> at_rest;
  for (const Finding& finding : findings) {
    if (!finding.clip_index) at_rest.try_emplace(key_of(finding), finding.severity, magnitude(finding));
  }
  std::set<std::pair<Key, std::optional<std::size_t>>> seen;
  std::erase_if(findings, [&](const Finding& finding) {
    const Key key = key_of(finding);
    if (const auto rest = at_rest.find(key); finding.clip_index && rest != at_rest.end()) {
      const auto [severity, size] = rest->second;
      if (finding.severity < severity ||
          (finding.severity == severity && magnitude(finding) <= 1.02 * size)) {
        return true;
      }
    }
    return !seen.emplace(key, kind_of(finding).once_per_file ? std::nullopt : finding.clip_index).second;
  });
}

void settle_statuses(FileResult& file) {
  std::set<std::pair<std::string_view, std::optional<std::size_t>>> failed;
  for (const Finding& finding : file.findings) {
    const Check* check = find_check(finding.check);
    if (finding.severity != Severity::note || (check != nullptr && check->group->notes_count)) {
      failed.emplace(finding.check, finding.clip_index);
    }
  }
  for (ClipResult& clip : file.clips) {
    for (CheckResult& check : clip.checks) {
      const bool fails =
          failed.contains({check.check, clip.index}) || failed.contains({check.check, std::nullopt});
      check.status = fails ? Status::failed : check.reason.empty() ? Status::passed : Status::skipped;
    }
  }
}

}  // namespace riglint
