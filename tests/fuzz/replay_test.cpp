#include <doctest/doctest.h>

#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace riglint::fuzz {
namespace {

/// Lets through any exception but a refusal.
bool accepts(Target target, const std::string& bytes) {
  try {
    target(bytes);
    return true;
  } catch (const InputError& error) {
    CHECK(std::string_view(error.what()).size() > 0);
    return false;
  }
}

TEST_CASE("each input that once broke riglint is linted or refused") {
  for (const auto& folder : std::filesystem::directory_iterator("tests/fuzz/found")) {
    const Target target = find_target(path_text(folder.path().filename()));
    REQUIRE_FALSE(!target);
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      INFO(path_text(file.path()));
      CHECK_NOTHROW(accepts(target, read_file(file.path())));
    }
  }
}

TEST_CASE("a Godot project that is cut at any line is linted or refused") {
  const std::string bytes = read_file("tests/fuzz/seeds/godot.txt");
  CHECK(accepts(find_target("godot"), bytes));
  for (std::size_t end = bytes.find('\n'); end != std::string::npos; end = bytes.find('\n', end + 1)) {
    CHECK_NOTHROW(accepts(find_target("godot"), bytes.substr(0, end)));
  }
}

TEST_CASE("changed values get past the parsers, to the code behind them") {
  for (const std::string path : {"sample_rigs/thrown_ball.json", "tests/data/gltf/hero_quantized.glb",
                                 "tests/data/fbx/arm_7400_ascii.fbx"}) {
    INFO(path);
    const std::string bytes = read_file(path);
    int accepted = 0;
    for (unsigned seed = 1; seed <= 40; ++seed) {
      const std::string changed = mutate_values(bytes, seed * 2654435761U);
      accepted += changed != bytes && accepts(find_target("rig"), changed) ? 1 : 0;
    }
    CHECK(accepted > 0);
  }
}

}  // namespace
}  // namespace riglint::fuzz
