#include "simulate/pose.hpp"

#include <algorithm>

namespace riglint {

const std::string& source_name(const Rig& rig, ScaleSource source) {
  if (source.type == ScaleSource::Type::deformer) return rig.deformers[source.index].name;
  if (source.type == ScaleSource::Type::constraint) return rig.constraints[source.index].name;
  return rig.nodes[source.index].name;
}

Held Held::everything() { return all_but({}); }

Held Held::only(std::vector<ScaleSource> sources) {
  Held held;
  held.sorted_ = std::move(sources);
  std::ranges::sort(held.sorted_);
  return held;
}

Held Held::all_but(std::vector<ScaleSource> sources) {
  Held held = only(std::move(sources));
  held.inverted_ = true;
  return held;
}

bool Held::holds(ScaleSource source) const {
  return std::ranges::binary_search(sorted_, source) != inverted_;
}

}  // namespace riglint
