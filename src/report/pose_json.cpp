#include "report/pose_json.hpp"

#include <algorithm>
#include <numeric>

#include "measure/curves.hpp"
#include "report/json_text.hpp"

namespace riglint {
namespace {

Json matrix_json(const Affine& matrix) {
  Json numbers = Json::array();
  for (const Vec3& column : {matrix.linear[0], matrix.linear[1], matrix.linear[2], matrix.translation}) {
    // A quarter turn leaves 6e-17 where a reader expects 0.
    const double noise = 1e-14 * largest(glm::abs(column));
    for (int row = 0; row < 3; ++row) {
      numbers.push_back(json_number(std::abs(column[row]) < noise ? 0 : column[row], 12));
    }
  }
  return numbers;
}

}  // namespace

std::string pose_json(const Rig& rig, const PoseSample& pose) {
  std::vector<NodeId> order(rig.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](NodeId id) { return rig.nodes[id].place.index; });
  Json out;
  out["nodes"] = Json::array();
  for (const NodeId id : order) {
    Json& node = out["nodes"].emplace_back();
    node["index"] = rig.nodes[id].place.index;
    node["name"] = rig.nodes[id].name;
    node["path"] = node_path(rig, id);
    node["world"] = matrix_json(pose.world[id]);
    if (!pose.drawn.empty()) node["drawn"] = matrix_json(pose.drawn[id]);
  }
  for (std::size_t view = 0; view < pose.areas.size(); ++view) {
    out["area"][std::string(view_names[view])] = json_number(pose.areas[view]);
  }
  out["unsimulated"] = rig.unsimulated;
  return json_text(out);
}

}  // namespace riglint
