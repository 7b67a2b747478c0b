#include "simulate/engine.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "simulate/godot/import.hpp"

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
  if (const ImportSettings* import = engine == Engine::godot ? import_settings_for(rig, nullptr) : nullptr) {
    // A helper node takes the parent's scale, where it is uneven or keyed.
    return import->allows_helper_nodes
               ? PoseRules{}
               : PoseRules{.honours_scale_compensate = false, .compensates_static_scale = true};
  }
  if (engine == Engine::unreal) rules.shear = ShearRule::per_axis;
  if (engine != Engine::unity_humanoid) return rules;
  // Where no avatar is listed, the skin's joints stand for its bones. Which of them may move is not known.
  std::vector<bool> loses_scale = skin_joints(rig);
  std::vector<bool> loses_position(rig.nodes.size());
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const AvatarRole role = rig.nodes[id].avatar_role;
    if (role != AvatarRole::unknown) loses_scale[id] = role != AvatarRole::outside;
    loses_position[id] = role == AvatarRole::turns;
  }
  rules.loses_scale_keys = std::make_shared<const std::vector<bool>>(std::move(loses_scale));
  rules.loses_position_keys = std::make_shared<const std::vector<bool>>(std::move(loses_position));
  return rules;
}

bool keeps_shear(Engine engine, const Rig& rig) {
  return engine != Engine::none && (engine != Engine::unreal || brings_its_runtime(rig));
}

}  // namespace riglint
