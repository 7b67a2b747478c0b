// riglint's reader forgives much that Autodesk's SDK answers with an empty scene, a lost clip or a crash. So
// reading a result back is not proof enough, and the writer holds it to the SDK's rules itself.
#pragma once

#include <optional>
#include <string>

#include "formats/fbx/scene.hpp"

namespace riglint::fbx {

/// A rule that `after` breaks, as a clause. What `before` broke already is not held against it.
std::optional<std::string> newly_broken_rule(const Document& before, const Document& after);

}  // namespace riglint::fbx
