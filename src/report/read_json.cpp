#include "report/read_json.hpp"

#include <algorithm>
#include <cmath>

#include "checks/registry.hpp"
#include "support/capacity.hpp"
#include "support/json.hpp"

namespace riglint {
namespace {

template <typename Read>
auto read_each(JsonValue object, std::string_view key, Read read) {
  std::vector<decltype(read(object))> items;
  for (const JsonValue item : object.array_or_empty(key)) items.push_back(read(item));
  return items;
}

std::string string_of(JsonValue json) { return std::string(json.string()); }

int read_int(JsonValue json) {
  const double number = json.number();
  if (number != std::floor(number) || std::abs(number) > 2e9) json.fail("expected a whole number");
  return static_cast<int>(number);
}

Severity read_severity(JsonValue json) {
  const std::optional<Severity> severity = severity_named(json.string());
  if (!severity) json.fail("expected a severity");
  return *severity;
}

FrameRange read_first_and_last(JsonValue json) {
  if (json.numbers(2)[0] > json[1].number()) json.fail("the range ends before it starts");
  return {read_int(json[0]), read_int(json[1])};
}

Remedy read_remedy(JsonValue json) {
  const std::optional<Remedy::Kind> kind = remedy_named(json.at("kind").string());
  if (!kind) json.at("kind").fail("this riglint knows no such remedy; update riglint");
  Remedy remedy{*kind, string_of(json.at("node")), read_each(json, "others", string_of),
                read_each(json, "rebake", string_of), std::string(json.string_or("keeps", ""))};
  if (const auto amount = json.find("amount")) {
    const std::vector<double> xyz = amount->numbers(3);
    remedy.amount = Vec3{xyz[0], xyz[1], xyz[2]};
  }
  if (const auto frame = json.find("frame")) remedy.frame = read_int(*frame);
  remedy.settings = read_each(json, "settings", string_of);
  return remedy;
}

/// Every release writes `message`, so that is what must come back. Where a report has no details that make it
/// up, it stands whole as the headline.
void read_words(JsonValue json, Finding& finding) {
  finding.headline = json.string_or("headline", "");
  for (const JsonValue detail : json.array_or_empty("details")) {
    if (const auto kind = detail_named(detail.at("kind").string())) {
      finding.add(*kind, string_of(detail.at("text")));
    }
  }
  if (const std::string_view message = json.at("message").string(); finding.message() != message) {
    finding.headline = message;
    finding.details.clear();
  }
}

Finding read_finding(JsonValue json) {
  Finding finding;
  finding.check = json.at("check").string();
  finding.kind = json.at("kind").string();
  finding.severity = read_severity(json.at("severity"));
  finding.quiet = json.boolean_or("quiet", false);
  if (const auto index = json.find("clip_index")) finding.clip_index = index->count();
  finding.clip = json.string_or("clip", "");
  if (const auto source = json.find("clip_source")) {
    finding.clip_source = {string_of(json.at("clip_file")), string_of(source->at("repository_path")),
                           string_of(source->at("name")), read_int(source->at("namesakes_before"))};
  }
  if (const auto at = json.find("edit_at")) {
    finding.edit_at = {string_of(at->at("file")), string_of(at->at("repository_path"))};
    if (const auto line = at->find("line")) finding.edit_at.line = read_int(*line);
  }
  if (const auto home = json.find("home")) {
    finding.home = {string_of(home->at("file")), string_of(home->at("repository_path"))};
  }
  finding.skin = json.string_or("skin", "");
  finding.scene = json.string_or("scene", "");
  finding.cause = json.at("cause").string();
  finding.cause_type = json.at("cause_type").string();
  finding.cause_path = json.at("cause_path").string();
  finding.control = json.string_or("control", "");
  finding.control_path = json.string_or("control_path", "");
  if (const auto line = json.find("line")) finding.line = read_int(*line);
  if (const auto line = json.find("keys_line")) finding.keys_line = read_int(*line);
  finding.node = json.at("node").string();
  finding.affected = read_each(json, "affected", string_of);
  finding.frames = read_each(json, "frames", read_first_and_last);
  finding.worst_frame = read_int(json.at("worst_frame"));
  finding.value = json.at("value").number();
  finding.limit = json.at("limit").number();
  finding.unit = json.at("unit").string();
  if (const auto displacement = json.find("displacement")) finding.displacement = displacement->number();
  read_words(json, finding);
  const JsonValue fix = json.at("fix");
  const std::vector<std::string> fixes = read_each(json, "fixes", string_of);
  finding.fix = fixes.empty() ? fix.string() : fixes.front();
  if (!fixes.empty()) finding.other_fixes.assign(fixes.begin() + 1, fixes.end());
  finding.remedies = read_each(json, "remedies", read_remedy);
  if (json.boolean_or("fixable", false)) {
    finding.fixable = json.boolean_or("needs_all", false) ? Fixable::with_all : Fixable::yes;
  }
  finding.fingerprint = json.at("fingerprint").string();
  return finding;
}

Curves read_curves(JsonValue json, std::size_t frames) {
  Curves curves;
  for (const auto& [check, curve] : all_curves()) {
    const std::vector<std::string> keys = keys_of(*curve);
    for (std::size_t view = 0; view < keys.size(); ++view) {
      const std::optional<JsonValue> values =
          curve->per_view ? json.object_or_empty(curve->name).find(view_names[view]) : json.find(curve->name);
      if (values && values->size() > 0) curves[keys[view]] = values->numbers(frames);
    }
  }
  return curves;
}

CheckResult read_check_result(JsonValue json) {
  for (const Status status : {Status::passed, Status::failed, Status::skipped}) {
    if (json.at("status").string() == status_name(status)) {
      return {std::string(json.key()), status, std::string(json.string_or("reason", ""))};
    }
  }
  json.at("status").fail("expected passed, failed or skipped");
}

ClipResult read_clip_result(JsonValue json) {
  ClipResult clip;
  clip.name = json.at("name").string();
  clip.index = json.at("index").count();
  clip.source.file = json.string_or("file", "");
  clip.fps = json.at("fps").number();
  clip.first_frame = read_int(json.at("first_frame"));
  clip.frames = json.at("frames").count();
  capacity::require(static_cast<double>(clip.frames), capacity::clip_frames, "a clip");
  for (const JsonValue check : json.object_or_empty("checks")) {
    clip.checks.push_back(read_check_result(check));
  }
  clip.curves = read_curves(json.object_or_empty("curves"), clip.frames);
  return clip;
}

FileResult read_file_result(JsonValue json) {
  FileResult file;
  file.path = json.at("path").string();
  file.repository_path = json.at("repository_path").string();
  file.format = json.string_or("format", "");
  if (const auto error = json.find("error")) {
    file.error = FileError{string_of(error->at("code")), string_of(error->at("message"))};
  }
  file.fail_on = json.at("fail_on").string() == "never" ? FailOn() : read_severity(json.at("fail_on"));
  if (const auto use = json.find("engine")) {
    const std::optional<Engine> engine = engine_named(use->at("name").string());
    if (!engine) use->at("name").fail("this riglint knows no such engine; update riglint");
    file.engine = {*engine, string_of(use->at("source"))};
  }
  file.unsimulated = read_each(json, "unsimulated", string_of);
  file.notices = read_each(json, "notices", string_of);
  file.clips = read_each(json, "clips", read_clip_result);
  file.findings = read_each(json, "findings", read_finding);
  file.waived = read_each(json, "waived", [](JsonValue waived) {
    return Waived{read_finding(waived), string_of(waived.at("reason"))};
  });
  file.baselined = read_each(json, "baselined", read_finding);
  file.setting_uses = read_each(json, "settings", [](JsonValue use) {
    const std::string place = string_of(use.at("place"));
    // Release 0.1 wrote no `required`, and its only required entries were those of this flag.
    return SettingUse{place, std::string(use.string_or("unused", "")),
                      use.boolean_or("required", place.starts_with("--clip "))};
  });
  return file;
}

Shard read_shard(JsonValue json) {
  Shard shard{json.at("index").count(), json.at("count").count(), string_of(json.at("of"))};
  if (shard.index < 1 || shard.index > shard.count) json.fail("the index must be from 1 to the count");
  return shard;
}

}  // namespace

RunResult read_json_report(std::string_view text) {
  const JsonDocument document(text);
  const JsonValue root = document.root();
  if (!root.is_object() || !root.find("schema_version") || !root.find("files") ||
      root.object_or_empty("tool").string_or("name", "") != "riglint") {
    fail(ErrorCode::malformed, "not a report from `riglint --format json`");
  }
  if (root.at("schema_version").count() != 1) {
    fail(ErrorCode::unsupported, "the report has schema version {}, and this riglint reads 1; update riglint",
         root.at("schema_version").count());
  }
  RunResult run;
  run.files = read_each(root, "files", read_file_result);
  run.unread = read_each(root, "unread", [](JsonValue file) {
    return UnreadFile{string_of(file.at("path")), string_of(file.at("kind"))};
  });
  if (const auto shard = root.find("shard")) {
    run.shard = read_shard(*shard);
    run.error_if_empty = shard->string_or("error_if_empty", "");
  } else if (run.files.empty()) {
    run.error_if_empty = root.string_or("error", "");
  }
  // Those about unused settings follow from the files, and may not hold once other files join them.
  const std::vector<std::string> derived = all_notices(run);
  run.notices = read_each(root, "notices", string_of);
  std::erase_if(run.notices, [&](const std::string& notice) {
    return std::ranges::find(derived, notice) != derived.end();
  });
  return run;
}

}  // namespace riglint
