// Text that is not UTF-8 is read as Windows-1252, and the user is told: no pose depends on how a name is
// spelled, and nobody can mend what an exporter wrote into a GLB.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rig/rig.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace riglint {

/// The text of a rig, or of a GLB's JSON chunk.
class RigText {
 public:
  explicit RigText(std::string bytes);

  [[nodiscard]] std::string_view text() const { return text_; }
  /// The value lives as long as this does.
  JsonValue parse_json();
  /// Tells the user where JSON was read as Windows-1252.
  void add_notice(Rig& rig) const;

 private:
  TextForm form_;
  std::string text_;
  std::optional<JsonDocument> document_;
};

}  // namespace riglint
