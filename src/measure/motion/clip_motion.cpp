#include "measure/motion/clip_motion.hpp"

#include "measure/floor.hpp"

namespace riglint {

const ClipMotion& ClipRun::motion() const {
  return *motion_.get([&] { return std::make_shared<const ClipMotion>(*this); });
}

const std::vector<BodyMotion>& ClipMotion::body_motions() const {
  return body_motions_.get([&] {
    std::vector<BodyMotion> all;
    for (BodyPath& path : trace_paths(run_, drawings, bodies())) {
      path.ground_level = level_to_land_on(run_.facts, path.top);
      BodyMotion& body = all.emplace_back(BodyMotion{.path = std::move(path)});
      body.landings = find_landings(run_.rig, drawings, body.path);
      body.take_offs = find_take_offs(run_.rig, drawings, body.path);
    }
    return all;
  });
}

}  // namespace riglint
