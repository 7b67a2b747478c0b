#include "project/config/tables.hpp"

#include <doctest/doctest.h>

namespace riglint {
namespace {

TEST_CASE("the index finds the very tables that trying each one finds") {
  std::vector<Entry> entries{{}};
  for (const char* pattern :
       {"hero.glb", "./hero.glb", "art", "art/", "art\\hero.glb", "**/b/*.glb", "*", "h?ro.*", "../x/*"}) {
    entries.push_back({.files = {pattern, "other/art"}});
  }
  const Tables<Entry> tables(entries);
  for (const char* path :
       {"hero.glb", "art/hero.glb", "a/b/c.glb", "art/art/x", "../x/y", "other/art/z", "hiro.fbx"}) {
    std::vector<const Entry*> expected;
    for (const Entry& entry : tables) {
      if (entry.covers(path)) expected.push_back(&entry);
    }
    CHECK(tables.covering(path) == expected);
  }
}

TEST_CASE("a path is tried only against the tables that have its rarest name") {
  std::vector<Entry> entries(1000);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i].files = {"art/" + std::to_string(i) + "/hero.glb"};
  }
  CHECK(EntryIndex(entries).candidates("art/7/hero.glb") == std::vector<std::size_t>{7});
}

}  // namespace
}  // namespace riglint
