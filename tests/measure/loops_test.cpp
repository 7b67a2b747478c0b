#include "measure/loops.hpp"

#include <doctest/doctest.h>

#include "helpers/rig_builder.hpp"

namespace riglint {
namespace {

bool loops_when_turned(const std::string& name, const std::vector<std::vector<double>>& keys) {
  const Rig rig = RigBuilder{}.bone("arm").box(0, 0, 1, 1).clip(name).key_turn_deg("arm", keys).build();
  const RigFacts facts(rig);
  ThreadPool pool(1);
  return is_loop(ClipRun(facts, 0, std::nullopt, pool));
}

TEST_CASE("a clip loops if it is named a loop, or moves and comes back") {
  CHECK(loops_when_turned("wave", {{0, 0}, {5, 30}, {10, 0}}));
  CHECK(loops_when_turned("wave_loop", {{0, 0}, {10, 30}}));
  CHECK_FALSE(loops_when_turned("wave", {{0, 0}, {10, 30}}));
  CHECK_FALSE(loops_when_turned("wave", {{0, 0}, {10, 0}}));
}

TEST_CASE("loop and cycle count as words of a name") {
  for (const char* name : {"WalkCycle", "idle_loop", "Armature|LOOP02", "IKLoop", "run looping"}) {
    CHECK_MESSAGE(is_known_loop({{.name = name}}), name);
  }
  for (const char* name : {"MotorcycleGrow", "recycle", "Sloop", "die_no_loop", "Loophole"}) {
    CHECK_FALSE_MESSAGE(is_known_loop({{.name = name}}), name);
  }
}

}  // namespace
}  // namespace riglint
