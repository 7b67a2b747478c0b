// The clips that `[[mix]]` tables make. A table may cover many rigs, of which only some have its clips, so a
// name that one rig lacks is an error only if no rig of the run has it.
#pragma once

#include <string>
#include <vector>

#include "lint/result.hpp"
#include "project/find/find_files.hpp"
#include "rig/rig.hpp"

namespace riglint {

struct Mixes {
  struct Made {
    std::string name;
    std::string base;
  };
  std::vector<Made> made;
  std::vector<SettingUse> setting_uses;  // one for each name that was looked up
};

/// Adds the clips, in which the deformers of both their parts run. Without `has_all_clips`, a missing one is
/// no error. Throws `InputError`.
Mixes add_mixes(Rig& rig, const Target& target, bool has_all_clips);

/// A contact that holds in a clip holds under whatever is laid over it.
void extend_contacts(Rig& rig, const Mixes& mixes);

/// Every `SettingUse::place` that the table can give.
std::vector<std::string> places_in(const Config& config, const MixEntry& entry);

}  // namespace riglint
