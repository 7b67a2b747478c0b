#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint {

/// The text of a rig, or of a GLB's JSON chunk. Text that is not UTF-8 is read as Windows-1252: no pose
/// depends on how a name is spelled, and nobody can mend what an exporter wrote into a GLB.
class RigText {
 public:
  explicit RigText(std::string bytes);

  [[nodiscard]] std::string_view text() const { return text_; }
  /// The value lives as long as this does.
  JsonValue parse_json();
  /// Tells the user where JSON was read as Windows-1252.
  void add_notice(Rig& rig) const;

 private:
  bool had_windows_1252_ = false;
  std::string text_;
  std::optional<JsonDocument> document_;
};

}  // namespace riglint
