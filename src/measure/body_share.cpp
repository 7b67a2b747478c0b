#include "measure/body_share.hpp"

#include <algorithm>

#include "simulate/coverage.hpp"

namespace riglint {

double share_of_area(Frame& frame, const Figure& figure, const std::vector<bool>& marked) {
  if (std::ranges::all_of(figure.nodes, [&](NodeId node) -> bool { return marked[node]; })) return 1;
  Snapshot& rest = frame.at_rest_scale();
  std::vector<double> shares;
  measure_coverage(rest.mesh(figure.parts), rest.areas(figure.parts), marked.size(), shares);
  double of_marked = 0;
  double of_all = 0;
  for (const NodeId node : figure.nodes) {
    of_marked += marked[node] ? shares[node] : 0;
    of_all += shares[node];
  }
  return of_all > 0 ? of_marked / of_all : 1;
}

}  // namespace riglint
