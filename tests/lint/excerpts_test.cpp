// A large scene is played in excerpts. These hold that to the results of playing it whole, and count its
// work.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "helpers/findings.hpp"
#include "measure/frame.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
constexpr int kinds_of_prop = 10;

std::string prop_name(int prop) { return fmt::format("prop{}", prop); }
std::string lid_name(int prop) { return fmt::format("lid{}", prop); }

/// Each kind has a fault of its own, or looks like one. Sizes differ, so that no two findings tie.
void add_prop(RigBuilder& level, int prop, const std::string& parent) {
  const int kind = prop % kinds_of_prop;
  const auto half = static_cast<float>(0.5 + prop / 200.0);
  level.bone(prop_name(prop), parent).at(6.0 * prop, kind == 1 || kind == 6 ? half : kind == 9 ? 5 : 0);
  if (kind == 1 || kind == 6) {
    level.box(-half, -half, half, half);
  } else {
    level.box(-half, 0, half, 1);
  }
  if (kind == 5) level.weighted();
  if (kind == 6) level.contact(Contact::Kind::floor, 0, -half, {{0, 10}});
  if (kind == 7) level.shape("grow", {{-0.2F, 0, 0}, {0.2F, 0, 0}, {0.2F, 0.4F, 0}, {-0.2F, 0.4F, 0}});
  if (kind == 8) level.scale(1.5 + prop / 100.0, 1);
  level.bone(lid_name(prop), prop_name(prop)).at(0, 0.5).turn_deg(kind == 0 || kind == 8 ? 30 : 0);
  level.box(0, 0, 0.3F, 0.3F);
}

void key_prop(RigBuilder& level, int prop) {
  const double big = 1.3 + prop / 100.0;
  const std::vector<std::vector<double>> squash{{0, 1, 1}, {3.0 + prop % 3, big, 1 / big}, {10, 1, 1}};
  switch (prop % kinds_of_prop) {
    case 2: level.key_scale(prop_name(prop), {{0, 1, 1}, {10, big, big}}); break;
    case 3: level.key_scale(prop_name(prop), squash).key_scale(lid_name(prop), squash); break;
    case 4: level.key_scale(prop_name(prop), {{0, big, big}, {10, big, big}}); break;
    case 7: level.key_shape(prop / kinds_of_prop, {{0, 0}, {10, big - 0.5}}); break;
    case 8: level.key_turn_deg(lid_name(prop), {{0, 30}, {5, 45}, {10, 30}}); break;
    default: level.key_scale(prop_name(prop), squash);
  }
}

RigBuilder level_of(int props, bool under_root, bool one_clip) {
  RigBuilder level;
  if (under_root) level.bone("level");
  for (int prop = 0; prop < props; ++prop) add_prop(level, prop, under_root ? "level" : "");
  for (int prop = 0; prop < props; ++prop) {
    if (prop == 0 || !one_clip) level.clip(fmt::format("clip{}", prop));
    key_prop(level, prop);
  }
  return level;
}

RigResult linted_from(std::size_t least, const Rig& rig, LintJob job = {}) {
  ThreadPool pool(2);
  job.least_islands = least;
  return lint_rig(rig, job, {pool});
}

std::vector<std::string> told(const RigResult& result) {
  std::vector<std::string> lines;
  for (const Finding& f : result.findings) {
    std::string line = fmt::format("{} {} {} {}: {}; {} [{} {} {} {} {}]", f.check, f.kind, f.clip,
                                   f.cause_path, f.message(), f.fix, severity_name(f.severity),
                                   f.cause_id.index, f.node_id, f.affected.size(), f.measure_version);
    line += fmt::format(" on {} {} {}", f.subject.part, f.subject.contact, f.subject.node);
    for (const ScaleSource source : f.subject.repeats) line += fmt::format(" again {}", source.index);
    for (const FrameRange& range : f.frames) line += fmt::format(" {}-{}", range.first, range.last);
    lines.push_back(line);
  }
  for (const ClipResult& clip : result.clips) {
    for (const CheckResult& check : clip.checks) {
      lines.push_back(fmt::format("{} {} {} {} {}", clip.name, clip.index, check.check,
                                  status_name(check.status), check.reason));
    }
  }
  std::ranges::sort(lines);
  return lines;
}

void check_same_as_whole(const Rig& rig, const LintJob& job = {}) {
  REQUIRE(Islands::of(RigFacts(rig)).has_value());
  const std::vector<std::string> whole = told(linted_from(never, rig, job));
  const std::vector<std::string> in_excerpts = told(linted_from(least_islands, rig, job));
  CHECK(in_excerpts.size() == whole.size());
  for (std::size_t i = 0; i < std::min(whole.size(), in_excerpts.size()); ++i) {
    REQUIRE(in_excerpts[i] == whole[i]);
  }
}

TEST_CASE("excerpts find what the whole level does") {
  for (const bool under_root : {false, true}) {
    for (const bool one_clip : {false, true}) {
      CAPTURE(under_root);
      CAPTURE(one_clip);
      const Rig rig = level_of(40, under_root, one_clip).build();
      check_same_as_whole(rig);
      const std::vector<Finding> findings = linted_from(least_islands, rig).findings;
      for (const char* kind : {"inherited", "inferred", "floor", "drift", "double-scale", "held"}) {
        CHECK(std::ranges::count(findings, kind, &Finding::kind) >= 4);
      }
    }
  }
}

TEST_CASE("excerpts give one finding for a root that skews many props") {
  const Rig rig =
      level_of(40, true, false).clip("quake").key_scale("level", {{0, 1, 1}, {5, 2, 1}, {10, 1, 1}}).build();
  check_same_as_whole(rig, {.clips = find_clips(rig, "quake")});
}

TEST_CASE("excerpts call a clip a loop by all that it moves") {
  // Only prop1 comes back to where it began, and that makes prop2's drift an error.
  RigBuilder level = level_of(40, false, false).clip("sway");
  level.key_turn_deg("prop1", {{0, 0}, {5, 40}, {10, 0}}).key_scale("prop2", {{0, 1, 1}, {10, 2, 2}});
  const Rig rig = level.build();
  const std::vector<Finding> findings =
      linted_from(least_islands, rig, {.clips = find_clips(rig, "sway")}).findings;
  const auto drift = std::ranges::find(findings, "drift", &Finding::kind);
  REQUIRE(drift != findings.end());
  CHECK(drift->severity == Severity::error);
}

TEST_CASE("excerpts agree with the whole level about each engine") {
  RigBuilder level;
  for (int prop = 0; prop < 40; ++prop) add_prop(level, kinds_of_prop * prop, "");
  for (int prop = 0; prop < 40; ++prop) {
    level.clip(fmt::format("clip{}", prop))
        .key_scale(prop_name(kinds_of_prop * prop), {{0, 1, 1}, {10, 1.5 + prop / 50.0, 1}});
  }
  const Rig rig = level.build();
  for (const Engine engine : {Engine::unreal, Engine::godot}) {
    LintJob job{.settings = {.select = std::vector<std::string>{"engine-difference"}}};
    job.settings.engine = engine;
    CHECK(linted_from(least_islands, rig, job).findings.size() == 40);
    check_same_as_whole(rig, job);
  }
}

TEST_CASE("curves that are asked for are the whole level's") {
  const Rig rig = level_of(40, false, false).build();
  const LintJob job{.clips = find_clips(rig, "clip2"), .curves = true};
  CHECK(linted_from(least_islands, rig, job).clips.at(0).curves ==
        linted_from(never, rig, job).clips.at(0).curves);
}

std::atomic<std::size_t> nodes_observed;

/// Counts the nodes of each pose that it is shown.
struct NodeCounter final : ClipCheck {
  NodeCounter(ClipRun& /*run*/, const Limits& /*limits*/) {}
  void observe(Frame& frame) override { nodes_observed += frame.pose().nodes.size(); }
  Outcome finish() override { return {}; }
  [[nodiscard]] bool needs_rigid_frames(double most_skew_deg) const override { return most_skew_deg > 1; }
};

std::size_t nodes_posed(const Rig& rig, bool apart) {
  const Check check{.id = "count", .judges_apart = apart, .start = start_check<NodeCounter>};
  const std::vector<ActiveCheck> checks{{&check}};
  ThreadPool pool(1);
  nodes_observed = 0;
  lint_rig(rig, {.checks = checks}, {pool});
  return nodes_observed;
}

TEST_CASE("a clip poses only the prop that it moves") {
  for (const int props : {40, 400}) {
    RigBuilder level;
    level.bone("level");
    for (int prop = 0; prop < props; ++prop) add_prop(level, kinds_of_prop * prop, "level");
    for (int prop = 0; prop < props; ++prop) {
      key_prop(level.clip(fmt::format("clip{}", prop)), kinds_of_prop * prop);
    }
    // 11 frames of the root, the prop and its lid.
    CHECK(nodes_posed(level.build(), false) == props * 11 * 3);
  }
}

TEST_CASE("a check that judges apart is shown one prop at a time") {
  RigBuilder level;
  level.bone("level").clip("all");
  for (int prop = 0; prop < 40; ++prop) {
    add_prop(level, kinds_of_prop * prop, "level");
    key_prop(level, kinds_of_prop * prop);
  }
  // Each prop has its own copy of the root.
  CHECK(nodes_posed(level.build(), true) == 11 * 40 * 3);
  CHECK(nodes_posed(level.build(), false) == 11 * (1 + 40 * 2));
}

TEST_CASE("a clip that only moves and turns is not posed, unless it may skew or overflow") {
  const auto arm = [](double width, double reach) {
    RigBuilder builder =
        RigBuilder().bone("arm").scale(width, 1).bone("hand", "arm").box(0, 0, 1, 1).clip("wave");
    return builder.key_turn_deg("hand", {{0, 0}, {10, 90}})
        .key_position("arm", {{0, 0, 0}, {10, reach, 0}})
        .build();
  };
  CHECK(nodes_posed(arm(1, 1), false) == 0);
  CHECK(nodes_posed(arm(1.1, 1), false) == 11 * 2);
  CHECK(nodes_posed(arm(1, 1e30), false) == 11 * 2);
}

Rig with_deformers(Rig rig, int each, int props) {
  for (int i = 0; i < each * props; ++i) {
    const NodeId node = find_nodes(rig, prop_name(i / each)).at(0);
    const std::string name = fmt::format("squash{}", i);
    rig.deformers.push_back(
        {.name = name, .node = node, .amount = add_parameter(rig, {name, "amount", 0.9}), .pivot = {node}});
  }
  return rig;
}

TEST_CASE("deformers are limited on one figure, and not over a level") {
  const Rig level = level_of(40, true, true).build();
  check_same_as_whole(with_deformers(level, 1, 40));
  CHECK(linted_from(least_islands, with_deformers(level, 6, 40)).clips.size() == 1);
  CHECK_THROWS_WITH_AS(linted_from(least_islands, with_deformers(level, 201, 1)),
                       doctest::Contains("201 deformers that scale"), InputError);
}

}  // namespace
}  // namespace riglint
