#include <doctest/doctest.h>

#include "formats/load.hpp"
#include "simulate/player.hpp"

namespace riglint {
TEST_CASE("a native rig with a final pass loads") {
  const Rig rig = read_rig(R"({"riglint": 1, "dimensions": 2, "fps": 24,
 "nodes": [{"name": "body", "position": [0, 1], "shape": {"ellipse": [1, 1]}},
           {"name": "arm", "parent": "body", "position": [0.8, 0.2], "rotation": 45, "inherit_scale": "none",
            "shape": {"polygon": [[0, -0.1], [1, -0.1], [1, 0.1], [0, 0.1]]}}],
 "deformers": [{"name": "landing", "type": "squash", "apply": "world", "axis": [0, 1], "exponent": 0.7,
                "pivot": {"node": "body", "offset": [0, -1]}, "contact": {"node": "body", "offset": [0, -1]}}],
 "clips": [{"name": "land", "tracks": [{"target": "landing", "property": "amount", "keys": [[0, 1], [6, 0.7], [9, 1]]}]}]})",
                           "rig.json");
  CHECK(Player(rig, rig.clips.data()).pose(0.25).drawn(0).translation.y == doctest::Approx(0.7));
}
}  // namespace riglint
