#include "report/baseline_json.hpp"

#include <fmt/format.h>

#include "report/json_text.hpp"

namespace riglint {

std::string baseline_json(std::span<const BaselineEntry> entries) {
  std::string lines;
  for (const BaselineEntry& entry : entries) {
    Json out;
    out["file"] = entry.file;
    out["check"] = entry.check;
    out["kind"] = entry.kind;
    out["cause_type"] = entry.cause_type;
    out["cause_path"] = entry.cause_path;
    out["clip"] = entry.clip ? Json(*entry.clip) : Json();
    if (!entry.clip_file.empty()) out["clip_file"] = entry.clip_file;
    if (!entry.skin.empty()) out["skin"] = entry.skin;
    if (!entry.scene.empty()) out["scene"] = entry.scene;
    out["severity"] = severity_name(entry.severity);
    out["value"] = json_number(entry.value);
    out["unit"] = entry.unit;
    if (entry.displacement) out["displacement"] = json_number(*entry.displacement);
    out["measure"] = entry.measure_version;
    out["fingerprint"] = entry.fingerprint;
    lines += (lines.empty() ? "\n    " : ",\n    ") + json_line(out);
  }
  return fmt::format("{{\n  \"{}\": {},\n  \"findings\": [{}\n  ]\n}}\n", baseline_version_key,
                     baseline_version, lines);
}

}  // namespace riglint
