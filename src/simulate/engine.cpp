#include "simulate/engine.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace riglint {

std::optional<Engine> engine_named(std::string_view name) {
  const auto index = std::ranges::find(engine_names, name) - engine_names.begin();
  if (index == std::ssize(engine_names)) return std::nullopt;
  return static_cast<Engine>(index);
}

std::string_view engine_title(Engine engine) {
  constexpr std::string_view titles[] = {"Unreal", "Unity", "Unity Humanoid", "Godot", "no engine"};
  return titles[static_cast<std::size_t>(engine)];
}

PoseRules rules_of(Engine engine, const Rig& rig) {
  if (engine == Engine::none || brings_its_runtime(rig)) return {};
  if (engine == Engine::unreal && rig.origin().is_imported_in_world_space) {
    return {.shear = ShearRule::squared};
  }
  PoseRules rules = PoseRules::plain_products();
  if (engine == Engine::unreal) rules.shear = ShearRule::per_axis;
  // The avatar is not in the file, so the skin's joints stand for its own.
  if (engine == Engine::unity_humanoid) {
    rules.loses_scale_keys = std::make_shared<const std::vector<bool>>(skin_joints(rig));
  }
  return rules;
}

bool keeps_shear(Engine engine, const Rig& rig) {
  return engine != Engine::none && (engine != Engine::unreal || brings_its_runtime(rig));
}

}  // namespace riglint
