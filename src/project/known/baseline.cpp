#include "project/known/baseline.hpp"

#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

BaselineEntry read_baseline_entry(JsonValue json) {
  json.allow_only({"file", "check", "kind", "clip", "clip_file", "cause_type", "cause_path", "skin", "scene",
                   "displacement", "severity", "value", "unit", "measure", "fingerprint"});
  BaselineEntry entry;
  entry.file = json.at("file").string();
  entry.check = json.at("check").string();
  entry.kind = json.at("kind").string();
  if (const auto clip = json.find("clip")) entry.clip = clip->string();
  entry.clip_file = json.string_or("clip_file", "");
  entry.cause_type = json.at("cause_type").string();
  entry.cause_path = json.at("cause_path").string();
  entry.skin = json.string_or("skin", "");
  entry.scene = json.string_or("scene", "");
  const std::optional<Severity> severity = severity_named(json.at("severity").string());
  if (!severity) json.at("severity").fail("expected error, warning or note");
  entry.severity = *severity;
  entry.value = json.at("value").number();
  if (const auto moved = json.find("displacement")) entry.displacement = moved->number();
  entry.unit = json.at("unit").string();
  entry.measure_version =
      static_cast<int>(std::min<std::size_t>(json.count_or("measure", 1), latest_measure));
  entry.fingerprint = json.at("fingerprint").string();
  return entry;
}

}  // namespace

std::vector<BaselineEntry> parse_baseline(std::string_view text) {
  const JsonDocument document(text);
  const JsonValue root = document.root();
  const std::optional<JsonValue> version = root.is_object() ? root.find(baseline_version_key) : std::nullopt;
  if (!version) fail(ErrorCode::config, "not a baseline; --write-baseline makes one");
  if (version->count() > baseline_version) {
    fail(ErrorCode::config, "the baseline has version {}, and this riglint reads {}; update riglint",
         version->count(), baseline_version);
  }
  if (version->count() == 0) version->fail("a baseline's versions start at 1");
  root.allow_only({baseline_version_key, "$schema", "findings"});
  if (!root.at("findings").is_array()) root.at("findings").fail("expected an array");
  std::vector<BaselineEntry> entries;
  for (const JsonValue entry : root.at("findings")) entries.push_back(read_baseline_entry(entry));
  return entries;
}

bool BaselineEntry::is_exceeded_by(const Finding& finding, const Slack& slack) const {
  return holds_size ? is_clearly_worse(size_of(finding), size(), slack) : finding.severity > severity;
}

std::vector<BaselineEntry> load_baseline(const Path& path) {
  try {
    const std::string text = decode_text(read_file(path));
    refuse_lfs_pointer(text);
    return parse_baseline(text);
  } catch (const InputError& error) {
    std::error_code ignored;
    fail(ErrorCode::config, "{}: {}{}", path_text(path), error.what(),
         std::filesystem::exists(path, ignored) ? "" : "; --write-baseline makes a baseline");
  }
}

bool is_baseline_file(const Path& path) {
  try {
    return decode_text(read_file(path, 1024)).find(fmt::format("\"{}\":", baseline_version_key)) !=
           std::string::npos;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace riglint
