// A contact in riglint.toml names its node, and one table may cover rigs that lack it.
#pragma once

#include <string>

#include "project/config/config.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// Gives the rig the contact of a `[[contact]]` table at `place`. Returns why it does not apply, or nothing.
std::string add_contact(Rig& rig, const ContactEntry& entry, const std::string& place);

}  // namespace riglint
