#include "simulate/pose.hpp"

#include <algorithm>

namespace riglint {

const std::string& source_name(const Rig& rig, ScaleSource source) {
  if (source.type == ScaleSource::Type::deformer) return rig.deformers[source.index].name;
  if (source.type == ScaleSource::Type::constraint) return rig.constraints[source.index].name;
  if (source.type == ScaleSource::Type::node) return rig.nodes[source.index].name;
  const Parameter& weight = rig.parameters[source.index];
  return weight.label.empty() ? weight.name : weight.label;
}

Held Held::everything() { return all_but({}); }

Held Held::only(std::vector<ScaleSource> sources) {
  Held held;
  held.sorted_ = std::move(sources);
  std::ranges::sort(held.sorted_);
  for (const ScaleSource source : held.sorted_) {
    if (source.type == ScaleSource::Type::morph) held.morphs_.push_back(source.index);
  }
  return held;
}

Held Held::all_but(std::vector<ScaleSource> sources, std::vector<ParameterId> morphs_held) {
  Held held = only(std::move(sources));
  held.inverted_ = true;
  held.morphs_ = std::move(morphs_held);
  return held;
}

Held Held::as_in(const Channels& values, std::vector<ScaleSource> sources) {
  Held held = only(std::move(sources));
  held.values_ = &values;
  return held;
}

bool Held::holds(ScaleSource source) const {
  return std::ranges::binary_search(sorted_, source) != inverted_;
}

}  // namespace riglint
