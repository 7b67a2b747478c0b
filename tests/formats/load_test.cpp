#include "formats/load.hpp"

#include <doctest/doctest.h>

#include <cstring>
#include <tuple>

#include "helpers/errors.hpp"

namespace riglint {
namespace {

TEST_CASE("a rig in memory finds the files that it names there") {
  MemoryFiles files;
  files.add("art/rig.json", R"({"riglint": 1, "nodes": [{"name": "ball"}], "clip_files": ["..\\hop.json"]})");
  CHECK(files_named_by(files, "art/rig.json") == std::vector<Path>{"art/../hop.json"});
  CHECK(testing::contains(testing::error_of([&] { load_rig(files, "art/rig.json"); }), "no such file"));

  files.add("hop.json", R"({"riglint": 1, "clips": [{"name": "hop", "tracks": [
      {"target": "ball", "property": "position.y", "keys": [[0, 3], [3, 1]]}]}]})");
  const Rig rig = load_rig(files, "art/rig.json");
  REQUIRE(rig.clips.size() == 1);
  CHECK(rig.clips[0].name == "hop");
}

TEST_CASE("a glTF file needs its local buffers, and not its images") {
  MemoryFiles files;
  files.add("a.gltf", R"({"asset": {"version": "2.0"}, "images": [{"uri": "skin.png"}],
      "buffers": [{"uri": "my%20mesh.bin"}, {"uri": "data:,a"}, {"uri": "/b.bin"}, {"uri": "C:\\b.bin"}]})");
  CHECK(files_named_by(files, "a.gltf") == std::vector<Path>{"my mesh.bin"});
}

TEST_CASE("a file that instances another gets it finished, and may not hold itself") {
  MemoryFiles files;
  files.add("hero.json", R"({"riglint": 1, "nodes": [{"name": "hero"}]})");
  files.add("notes.json", R"({"notes": []})");
  const Source level{
      .files = files, .path = "level.json", .file = File(std::string()), .loaded_by = {"world.json"}};
  CHECK(level.load("hero.json").documents.front().path == "hero.json");
  CHECK(testing::error_of([&] { std::ignore = level.load("world.json"); }) ==
        "malformed: world.json would hold itself: world.json → level.json → world.json");
  CHECK(testing::error_of([&] {
          std::ignore = level.load("notes.json");
        }).starts_with("malformed: \"notes.json\""));
}

/// The sample GLB, whose binary chunk goes on for 400 MB that no accessor uses, as it does with textures.
class TexturedGlb final : public Files {
 public:
  static constexpr std::uint32_t texture_bytes = 400 << 20;
  mutable std::size_t bytes_read = 0;

  [[nodiscard]] bool has(const Path& path) const override { return disk_files().has(path); }

  [[nodiscard]] File open(const Path& path) const override {
    std::string glb = read_file(path);
    const auto add_at = [&](std::size_t offset, std::uint32_t more) {
      std::uint32_t word = 0;
      std::memcpy(&word, &glb[offset], sizeof word);
      word += more;
      std::memcpy(&glb[offset], &word, sizeof word);
      return word;
    };
    const std::uint32_t json_bytes = add_at(12, 0);
    add_at(20 + json_bytes, texture_bytes);
    const std::uint32_t size = add_at(8, texture_bytes);
    return {size, [this, start = File(glb)](std::size_t offset, std::size_t length) {
              bytes_read += length;
              std::string bytes = start.read(offset, length);
              bytes.resize(length);
              return bytes;
            }};
  }
};

TEST_CASE("a GLB's textures are not read") {
  const Path path = "sample_rigs/glb/hero.glb";
  const TexturedGlb files;
  CHECK(load_rig(files, path).nodes.size() == load_rig(disk_files(), path).nodes.size());
  CHECK(files.bytes_read < TexturedGlb::texture_bytes / 1000);
}

}  // namespace
}  // namespace riglint
