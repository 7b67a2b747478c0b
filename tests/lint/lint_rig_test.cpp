#include "lint/lint_rig.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "checks/engine/import.hpp"
#include "checks/registry.hpp"
#include "helpers/errors.hpp"
#include "helpers/rig_builder.hpp"
#include "measure/clip_run.hpp"

namespace riglint {
namespace {

RigResult linted(const Rig& rig, const LintJob& job) {
  ThreadPool pool(1);
  return lint_rig(rig, job, {pool});
}

LintJob selecting(std::string name) { return {.settings = {.select = std::vector{std::move(name)}}}; }

/// Under a scale of (s, 1), the hand's axes lie along (s, 1) and (-s, 1), and lean by asin((s² - 1) / (s² +
/// 1)): 36.87° for 2, and 53.13° for 3.
RigBuilder arm_with_turned_hand(double s) {
  return RigBuilder().bone("arm").scale(s, 1).bone("hand", "arm").turn_deg(45).box(0, 0, 1, 1);
}

TEST_CASE("lint gives a fault of the rest pose once, and again where a clip makes it worse") {
  const Rig rig = arm_with_turned_hand(2)
                      .clip("slide")
                      .key_position("arm", {{0, 0, 0}, {10, 1, 0}})
                      .clip("stretch")
                      .key_scale("arm", {{0, 2, 1}, {10, 3, 1}})
                      .build();
  const RigResult result = linted(rig, selecting("shear"));
  REQUIRE(result.findings.size() == 2);
  CHECK(result.findings[0].clip == "stretch");
  CHECK(result.findings[0].value == doctest::Approx(53.1301));
  CHECK_FALSE(result.findings[1].clip_index.has_value());
  CHECK(result.findings[1].value == doctest::Approx(36.8699));
  CHECK(result.clips.at(0).checks.at(0).status == Status::failed);
}

/// Twelve nested scales of `factor`, on frame 5 alone of the first clip.
Rig tower_scaled_by(double factor) {
  RigBuilder builder;
  builder.clip("burst");
  for (int i = 0; i < 12; ++i) {
    builder.bone(std::to_string(i), i == 0 ? "" : std::to_string(i - 1));
    builder.key_scale(std::to_string(i), {{0, 1, 1}, {4, 1, 1}, {5, factor, factor}, {6, 1, 1}, {10, 1, 1}});
  }
  return builder.box(0, 0, 1, 1).clip("calm").key_position("0", {{0, 0, 0}, {10, 1, 0}}).build();
}

TEST_CASE("lint passes no check on a clip with a frame that overflows") {
  // 1e30^12 overflows a double. 1e4^12 does not, but it overflows the floats that hold vertices.
  for (const double factor : {1e30, 1e4}) {
    LintJob job = selecting("all");
    job.settings.engine = Engine::unreal;
    const RigResult result = linted(tower_scaled_by(factor), job);
    REQUIRE(result.clips.at(0).checks.size() == all_checks().size() - 1);  // it has no viewport
    for (const CheckResult& check : result.clips[0].checks) {
      CHECK(check.status != Status::passed);
      CHECK(testing::contains(check.reason, "frame 5 is not finite"));
    }
    CHECK(result.clips[0].checks[0].status == Status::skipped);
    CHECK(result.clips.at(1).checks[0].status == Status::passed);
  }
}

TEST_CASE("lint says so where the rest pose overflows") {
  const Rig rig = RigBuilder().bone("a").scale(1e15, 1e15).bone("b", "a").scale(1e15, 1e15).build();
  const RigResult result = linted(rig, {});
  REQUIRE(result.notices.size() == 1);
  CHECK(testing::contains(result.notices[0], "the rest pose is not finite"));
}

Outcome compare_lengths(const RigRun& run, const Limits& /*limits*/) {
  if (run.clips.size() < 2) return {.skipped_because = "one clip"};
  const auto frames = [&](std::size_t i) {
    return static_cast<double>(ClipRun(run.facts, run.clips[i], run.fps, run.pool).timeline.size());
  };
  Finding longer;
  longer.clip_index = run.clips[1];
  longer.value = frames(1) - frames(0);
  return {{longer}};
}

TEST_CASE("lint gives a check of the whole rig the chosen clips") {
  const Check check{.id = "lengths", .check_rig = compare_lengths};
  const std::vector<ActiveCheck> checks{{&check}};
  RigBuilder builder = RigBuilder().bone("root");
  for (const int last : {10, 20, 40}) {
    builder.clip(std::to_string(last)).key_position("root", {{0, 0, 0}, {1.0 * last, 1, 0}});
  }
  ThreadPool pool(1);
  const RigResult pair =
      lint_rig(builder.build(), {.clips = std::vector<std::size_t>{0, 2}, .checks = checks}, {pool});
  REQUIRE(pair.findings.size() == 1);
  CHECK(pair.findings[0].check == "lengths");
  CHECK(pair.findings[0].value == 30);
  CHECK(pair.clips.at(0).checks.at(0).status == Status::passed);
  CHECK(pair.clips.at(1).checks.at(0).status == Status::failed);

  const RigResult lone =
      lint_rig(builder.build(), {.clips = std::vector<std::size_t>{1}, .checks = checks}, {pool});
  CHECK(lone.clips.at(0).checks.at(0).status == Status::skipped);
}

TEST_CASE("lint measures each declared curve when asked, whichever checks are selected") {
  const Rig rig = arm_with_turned_hand(1).clip("stretch").key_scale("arm", {{0, 1, 1}, {10, 2, 1}}).build();
  LintJob job = selecting("volume");
  CHECK(linted(rig, job).clips.at(0).curves.empty());
  job.curves = true;
  job.settings.engine = Engine::unreal;
  const Curves curves = linted(rig, job).clips.at(0).curves;
  for (const auto& [check, curve] : all_curves()) {
    const bool is_idle = check->idle_because != nullptr && !check->idle_because(rig, Engine::unreal).empty();
    if (curve->name == import_curve_name) continue;  // only Godot has it
    if (check->group == &default_group && !is_idle) CHECK(curves.at(keys_of(*curve).back()).size() == 11);
  }
  CHECK(curves.at("skew").back() == doctest::Approx(36.8699));
  CHECK(curves.at("area/xy").back() == doctest::Approx(2));
}

TEST_CASE("each kind names a curve of its own check, or none") {
  for (const Check* check : all_checks()) {
    CHECK(check->kinds.size() > 0);
    for (const FindingKind& kind : check->kinds) {
      CHECK((kind.curve.empty() || std::ranges::count(check->curves, kind.curve, &CheckCurve::name) == 1));
    }
  }
}

}  // namespace
}  // namespace riglint
