#include "project/config/config.hpp"

#include <doctest/doctest.h>

#include "checks/registry.hpp"
#include "helpers/errors.hpp"
#include "lint/selection.hpp"

namespace riglint {
namespace {

TEST_CASE("config lays a rig's table over the top level, for its files alone") {
  const Config config = parse_config(R"(
ignore = ["area-drift"]
checks.shear.warn = 3
[[rig]]
files = ["props/*.glb"]
extend_select = ["area-drift"]
checks.shear.warn = 15
)",
                                     "riglint.toml");
  const auto shear_limits = [&](std::string_view file) {
    return activate(*find_check("shear"), Rig(), config.settings_for(file)).limits;
  };
  CHECK(shear_limits("hero.glb").at("warn") == 3);
  CHECK(shear_limits("hero.glb").at("error") == 12);
  CHECK(shear_limits("props/rope.glb").at("error") == 15);  // it rises with `warn`
  CHECK(active_checks(Rig(), config.settings_for("props/rope.glb")).size() ==
        active_checks(Rig(), config.settings_for("hero.glb")).size() + 1);
}

TEST_CASE("config names the file, line and likely word of a slip") {
  const std::string error =
      testing::error_of([] { parse_config("\nselect = [\"sheer\"]", "art/riglint.toml"); });
  CHECK(testing::contains(error, "art/riglint.toml:2:"));
  CHECK(testing::contains(error, "did you mean \"shear\""));
}

TEST_CASE("config waives only what matches every field of a table") {
  const Config config = parse_config(
      "[[allow]]\ncheck = 'shear'\nclips = ['Spin*']\nnodes = ['Ball']\nreason = 'Meant.'", "riglint.toml");
  Finding finding;
  finding.check = "shear";
  finding.clip_index = 0;
  finding.clip = "SpinFast";
  finding.cause = "Ball";
  REQUIRE(config.waivers.size() == 1);
  CHECK(config.waivers[0].allows(finding));
  finding.clip = "Land";
  CHECK_FALSE(config.waivers[0].allows(finding));
}

}  // namespace
}  // namespace riglint
