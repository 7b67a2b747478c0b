#pragma once

#include <string>

#include "project/config/config.hpp"
#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint {

class TomlValue;

/// A `[[deformer]]` table, checked as far as it can be without a rig.
DeformerEntry read_deformer_table(const TomlValue& table);

/// One table on its way into one rig. The deformer goes in first, so that clips from other files can key it,
/// and its own keys once all clips are there. Both steps fail with the configuration's name and line.
class DeformerTable {
 public:
  DeformerTable(const Config& config, const DeformerEntry& entry);

  void attach(Rig& rig);
  void key_clips(Rig& rig);

  [[nodiscard]] const DeformerEntry& entry() const { return entry_; }
  /// Why the table does not apply to the rig, or nothing.
  [[nodiscard]] const std::string& unused() const { return unused_; }

 private:
  const DeformerEntry& entry_;
  std::string config_name_;
  JsonValue values_;
  std::uint32_t deformer_ = no_id;
  std::string unused_;
};

}  // namespace riglint
