#include "measure/another_pose.hpp"

#include <cmath>

#include "measure/displacement.hpp"
#include "measure/floor.hpp"
#include "measure/size_ratio.hpp"

namespace riglint {

bool is_another_pose(Snapshot& began, Snapshot& ended, const Figure& figure, Snapshot& scratch) {
  // Drawings that were swapped for others this much larger or smaller are another pose too.
  constexpr double another_drawing_ratio = 1.25;
  const Box from = began.bounds(figure.parts);
  const Box to = ended.bounds(figure.parts);
  const Vec3 travel = along_floor((to.low + to.high - from.low - from.high) / 2.0, began.facts().rig().up);
  Pose untravelled = ended.pose();
  for (NodePose& node : untravelled.nodes) node.world.translation -= travel;
  scratch.take(untravelled);
  return displacement(began, scratch, figure).share_of_height > another_pose_share ||
         std::abs(std::log(size_ratio(ended.areas(figure.parts), began.areas(figure.parts)))) >
             std::log(another_drawing_ratio);
}

}  // namespace riglint
