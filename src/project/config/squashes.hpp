// `--squash` and `squash` in riglint.toml name the nodes that a game squashes in code.
#pragma once

#include <span>
#include <vector>

#include "lint/result.hpp"
#include "project/config/config.hpp"

namespace riglint {

/// Gives the rig a deformer for each that it has the node of. The run falls short if no rig has.
std::vector<SettingUse> add_squashes(Rig& rig, std::span<const SquashSetting> squashes, const Config& config);

}  // namespace riglint
