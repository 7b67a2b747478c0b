#include "project/lint_file.hpp"

#include <doctest/doctest.h>

#include "helpers/errors.hpp"

namespace riglint {
namespace {

/// Lints a rig in a folder that is on no disk.
FileResult lint_in_memory(std::string_view toml) {
  MemoryFiles files;
  files.add("in-memory/arm.json", R"({"riglint": 1, "nodes": [{"name": "arm"},
      {"name": "hand", "parent": "arm", "rotation": 45, "shape": {"box": [1, 1]}}]})");
  for (const std::string name : {"clips/stretch.json", "clips/.hidden.json", "other/stretch.json"}) {
    files.add("in-memory/" + name, R"({"riglint": 1, "clips": [{"name": "stretch", "tracks": [
        {"target": "arm", "property": "scale", "keys": [[0, [1, 1]], [5, [2, 1]], [10, [1, 1]]]}]}]})");
  }
  const Target target{.path = "in-memory/arm.json",
                      .named = true,
                      .config = std::make_shared<Config>(parse_config(toml, "in-memory/riglint.toml")),
                      .files = &files};
  ThreadPool pool(1);
  return lint_file(target, {.settings = {.select = std::vector<std::string>{"shear"}}}, {pool})
      .value_or(FileResult());
}

TEST_CASE("a rig file is linted from memory, with the clip files that a glob names") {
  const FileResult file = lint_in_memory("[[rig]]\nfiles = ['arm.json']\nclips_from = ['clips/*.json']");
  REQUIRE(file.clips.size() == 1);
  REQUIRE(file.findings.size() == 1);
  // Under (2, 1), axes turned by 45° lie along (2, 1) and (-2, 1), and lean by asin(3/5).
  CHECK(file.findings[0].value == doctest::Approx(36.8699));
  CHECK(file.findings[0].worst_frame == 5);
  CHECK(file.findings[0].fingerprint.size() == 16);
  CHECK(file.clips[0].checks.at(0).status == Status::failed);
}

TEST_CASE("a waived finding no longer fails its check") {
  const FileResult file = lint_in_memory(
      "[[rig]]\nfiles = ['arm.json']\nclips_from = ['clips/stretch.json']\n"
      "[[allow]]\ncheck = 'shear'\nreason = 'Meant.'");
  CHECK(file.findings.empty());
  CHECK(file.waived.size() == 1);
  CHECK(file.clips.at(0).checks.at(0).status == Status::passed);
}

TEST_CASE("a clip file that memory lacks is an error that names it") {
  const FileResult file = lint_in_memory("[[rig]]\nfiles = ['arm.json']\nclips_from = ['gone.json']");
  CHECK(testing::contains(file.error.value_or(FileError()).message, "in-memory/gone.json"));
}

}  // namespace
}  // namespace riglint
