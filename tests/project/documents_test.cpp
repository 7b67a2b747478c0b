// Rigs that are made of several files: what they depend on, and where their repairs land.
#include <doctest/doctest.h>

#include "formats/load.hpp"
#include "project/find/dependencies.hpp"
#include "project/lint_file.hpp"
#include "project/prepare.hpp"
#include "project/route_edits.hpp"
#include "repair/propose.hpp"
#include "rig/graft.hpp"
#include "simulate/player.hpp"
#include "support/watched_files.hpp"

namespace riglint {
namespace {

/// A level with a lamp, which instances a hero whose loop ends a fifth larger than it starts.
struct LevelWithHero {
  LevelWithHero() {
    files.add("level.json", R"({"riglint": 1, "nodes": [{"name": "spawn", "position": [10, 0]},
        {"name": "body", "shape": {"box": [1, 1]}}],
        "clips": [{"name": "sway", "tracks": [{"target": "body", "property": "rotation", "keys": [[0, 0], [9, 5]]}]}]})");
    files.add("hero.json", R"({"riglint": 1, "nodes": [{"name": "hero", "position": [0, 2]},
        {"name": "body", "parent": "hero", "shape": {"box": [1, 1]}}],
        "clips": [{"name": "idle", "loop": true, "tracks": [
          {"target": "body", "property": "scale", "keys": [[0, [1, 1]], [20, [1.2, 1.2]]]}]}]})");
  }

  [[nodiscard]] Rig whole() const {
    Rig level = load_rig(files, "level.json");
    graft(level, load_rig(files, "hero.json"), 0);
    return level;
  }

  [[nodiscard]] std::vector<Finding> findings_of(const Rig& rig) {
    const Target target{.path = "level.json", .config = std::make_shared<Config>(), .files = &files};
    return lint_prepared(rig, target, {.settings = {.select = std::vector<std::string>{"area-drift"}}}, {},
                         {pool})
        .findings;
  }

  [[nodiscard]] EditResult routed(const Rig& rig, std::span<const Edit> edits,
                                  std::optional<Path> other_user = {}) const {
    const EditRoutes routes{.writes_clip_files = true,
                            .other_user = [&](const Path& /*file*/) { return other_user; }};
    return route_edits(files, routes, rig, edits, {});
  }

  MemoryFiles files;
  ThreadPool pool{1};
};

TEST_CASE_FIXTURE(LevelWithHero, "a grafted rig hangs from its node, and keeps its places") {
  const Rig rig = whole();
  REQUIRE(rig.nodes.size() == 4);
  CHECK(rig.nodes[2].parent == 0);
  CHECK(rig.document_of(rig.nodes[3].place).path == "hero.json");
  CHECK(rig.nodes[3].place.index == 1);
  CHECK(rig.clips[1].owner == 2);
  const Pose pose = Player(rig, &rig.clips[1]).pose(rig.clips[1].end_s);
  CHECK(pose.drawn(3).translation == Vec3{10, 2, 0});
  CHECK(pose.drawn(3).linear[0][0] == doctest::Approx(1.2));
  CHECK(pose.drawn(1).linear[0][0] == 1);
}

TEST_CASE_FIXTURE(LevelWithHero, "a fault in an instance is placed and repaired in the instance's file") {
  const Rig rig = whole();
  const std::vector<Finding> findings = findings_of(rig);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].edit_at.file == "hero.json");
  CHECK(findings[0].edit_at.line == 2);

  const RigSettings settings;
  const RigFacts facts(rig, settings.roles());
  const std::vector<Holding> holdings(rig.nodes.size());
  const Proposals proposals =
      propose({rig, facts, settings, edit_kinds_for(rig, findings[0]), pool, findings, holdings},
              RepairStage::drift, findings);
  const auto edited =
      std::get<std::vector<EditedFile>>(routed(rig, std::get<std::vector<Proposal>>(proposals).at(0).edits));
  REQUIRE(edited.size() == 1);
  CHECK(edited[0].path == "hero.json");
  files.add(edited[0].path, edited[0].bytes);
  CHECK(findings_of(whole()).empty());
}

TEST_CASE_FIXTURE(LevelWithHero, "edits to two namesakes go to a file each") {
  const std::vector<Edit> edits{{SetInherit{1, Inherit::no_scale}, "free"},
                                {SetInherit{3, Inherit::decompose}, "free"}};
  const auto edited = std::get<std::vector<EditedFile>>(routed(whole(), edits));
  for (const EditedFile& file : edited) files.add(file.path, file.bytes);
  CHECK(load_rig(files, "level.json").nodes[1].rest.inherit == Inherit::no_scale);
  CHECK(load_rig(files, "hero.json").nodes[1].rest.inherit == Inherit::decompose);
}

TEST_CASE_FIXTURE(LevelWithHero, "a file that another rig uses is not rewritten") {
  const std::vector<Edit> edits{{SetInherit{3, Inherit::decompose}, "free"}};
  CHECK(std::get<EditRefusal>(routed(whole(), edits, "cave.json")).reason.find("cave.json") !=
        std::string::npos);
}

TEST_CASE("a rig's dependencies are all that loading it reads, and the import settings that it may get") {
  MemoryFiles files;
  files.add("in-memory/hero.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "hero"}]})");
  files.add("in-memory/hop.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "hero"}],
      "buffers": [{"uri": "data/keys.bin", "byteLength": 16}], "bufferViews": [{"buffer": 0, "byteLength": 16}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"},
                    {"bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 1, "type": "VEC3"}],
      "animations": [{"samplers": [{"input": 0, "output": 1}],
                      "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
  files.add("in-memory/data/keys.bin", std::string(16, '\0'));
  files.add("in-memory/unused.bin", "");
  const WatchedFiles watched(files);
  Target target{.path = "in-memory/hero.gltf",
                .config = std::make_shared<Config>(parse_config(
                    "[[rig]]\nfiles = ['hero.gltf']\nclips_from = ['hop.gltf']", "in-memory/riglint.toml")),
                .files = &watched};
  CHECK(prepare_rig(target, {}, {}).rig.clips.size() == 1);
  const std::vector<Path> read = watched.opened();
  CHECK(read.size() == 3);
  std::set<Path> expected(read.begin(), read.end());
  expected.insert({absolute_path("in-memory/hero.gltf.import"), absolute_path("in-memory/hop.gltf.import")});
  CHECK(dependencies_of(target, {}) == expected);
}

}  // namespace
}  // namespace riglint
