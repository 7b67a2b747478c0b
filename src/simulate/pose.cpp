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

FrozenScales FrozenScales::everything() { return all_but({}); }

FrozenScales FrozenScales::only(std::vector<ScaleSource> sources) {
  FrozenScales frozen;
  frozen.sorted_ = std::move(sources);
  std::ranges::sort(frozen.sorted_);
  for (const ScaleSource source : frozen.sorted_) {
    if (source.type == ScaleSource::Type::morph) frozen.morphs_.push_back(source.index);
  }
  return frozen;
}

FrozenScales FrozenScales::all_but(std::vector<ScaleSource> sources, std::vector<ParameterId> morphs_held) {
  FrozenScales frozen = only(std::move(sources));
  frozen.inverted_ = true;
  frozen.morphs_ = std::move(morphs_held);
  return frozen;
}

FrozenScales FrozenScales::as_in(const Channels& values, std::vector<ScaleSource> sources) {
  FrozenScales frozen = only(std::move(sources));
  frozen.values_ = &values;
  return frozen;
}

bool FrozenScales::holds(ScaleSource source) const {
  return std::ranges::binary_search(sorted_, source) != inverted_;
}

}  // namespace riglint
