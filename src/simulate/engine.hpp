// The game engines whose arithmetic is modelled. Each one's page in docs/ has its model.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "rig/rig.hpp"
#include "simulate/pose_rules.hpp"

namespace riglint {

enum class Engine : std::uint8_t { unreal, unity, unity_humanoid, godot, none };

/// As flags, `riglint.toml` and reports give them, in the order of `Engine`.
constexpr std::array<std::string_view, 5> engine_names{"unreal", "unity", "unity-humanoid", "godot", "none"};

inline std::string_view engine_name(Engine engine) { return engine_names[static_cast<std::size_t>(engine)]; }
std::optional<Engine> engine_named(std::string_view name);

/// For a sentence: "Unreal".
std::string_view engine_title(Engine engine);

/// Whether the rig is posed by its own runtime, alike in every engine.
inline bool brings_its_runtime(const Rig& rig) { return !rig.origin().runtime.empty(); }

/// How the engine poses this rig. With none, as the file says.
PoseRules rules_of(Engine engine, const Rig& rig);

/// Whether the engine is known to draw this rig's shear as the file has it.
bool keeps_shear(Engine engine, const Rig& rig);

}  // namespace riglint
