#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/json.hpp"

namespace riglint {

/// Parses into `document`. Text that is not UTF-8 is read as Windows-1252, with a notice: no pose depends on
/// how a name is spelled, and nobody can mend what an exporter wrote into a GLB.
JsonValue parse_rig_json(std::string_view text, std::optional<JsonDocument>& document,
                         std::vector<std::string>& notices);

}  // namespace riglint
