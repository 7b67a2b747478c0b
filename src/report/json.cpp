#include "report/json.hpp"

#include "checks/registry.hpp"
#include "report/report.hpp"

namespace riglint {
namespace {

Json curves_json(const Curves& curves) {
  Json out;
  for (const auto& [check, curve] : all_curves()) {
    for (const std::string& key : keys_of(*curve)) {
      if (curves.contains(key)) out[Json::json_pointer("/" + key)] = numbers_json(curves.at(key));
    }
  }
  return out;
}

Json clip_json(const ClipResult& clip) {
  Json checks = Json::object();
  for (const CheckResult& check : clip.checks) {
    checks[check.check]["status"] = status_name(check.status);
    if (!check.reason.empty()) checks[check.check]["reason"] = check.reason;
  }
  Json out;
  out["name"] = clip.name;
  out["index"] = clip.index;
  if (!clip.source.file.empty()) out["file"] = clip.source.file;
  out["fps"] = json_number(clip.fps);
  out["first_frame"] = clip.first_frame;
  out["frames"] = clip.frames;
  out["checks"] = std::move(checks);
  if (Json curves = curves_json(clip.curves); !curves.is_null()) out["curves"] = std::move(curves);
  return out;
}

Json remedy_json(const Remedy& remedy) {
  Json out;
  out["kind"] = remedy_name(remedy.kind);
  out["node"] = remedy.node;
  if (!remedy.others.empty()) out["others"] = remedy.others;
  if (!remedy.rebake.empty()) out["rebake"] = remedy.rebake;
  if (!remedy.keeps.empty()) out["keeps"] = remedy.keeps;
  if (remedy.amount) out["amount"] = numbers_json({remedy.amount->x, remedy.amount->y, remedy.amount->z});
  if (remedy.frame) out["frame"] = *remedy.frame;
  if (!remedy.settings.empty()) out["settings"] = remedy.settings;
  return out;
}

Json detail_json(const Detail& detail) { return {{"kind", detail_name(detail.kind)}, {"text", detail.text}}; }

Json waived_json(const Waived& waived) {
  Json out = finding_json(waived.finding);
  out["reason"] = waived.reason;
  return out;
}

Json entry_use_json(const SettingUse& use) {
  Json out;
  out["place"] = use.place;
  out["required"] = use.required;
  if (!use.unused.empty()) out["unused"] = use.unused;
  return out;
}

Json file_json(const FileResult& file) {
  Json out;
  out["path"] = file.path;
  out["repository_path"] = file.repository_path;
  out["format"] = or_null(file.format);
  out["error"] = error_json(file.error);
  out["fail_on"] = file.fail_on ? severity_name(*file.fail_on) : "never";
  if (file.engine.engine != Engine::none) {
    out["engine"] = {{"name", engine_name(file.engine.engine)}, {"source", file.engine.source}};
  }
  out["unsimulated"] = file.unsimulated;
  out["notices"] = file.notices;
  out["clips"] = array_of(file.clips, clip_json);
  out["findings"] = array_of(file.findings, finding_json);
  if (!file.waived.empty()) out["waived"] = array_of(file.waived, waived_json);
  if (!file.baselined.empty()) out["baselined"] = array_of(file.baselined, finding_json);
  if (!file.setting_uses.empty()) out["settings"] = array_of(file.setting_uses, entry_use_json);
  return out;
}

Json summary_json(const Summary& summary) {
  Json out;
  out["files"] = summary.files;
  out["unreadable"] = summary.unreadable;
  out["clips"] = summary.clips;
  out["frames"] = summary.frames;
  out["errors"] = summary.errors;
  out["warnings"] = summary.warnings;
  out["notes"] = summary.notes;
  out["waived"] = summary.waived;
  out["baselined"] = summary.baselined;
  if (!summary.unread.empty()) out["unread"] = summary.unread;
  for (const auto& [engine, tally] : summary.engines) {
    out["engines"].push_back(
        {{"name", engine_name(engine)}, {"files", tally.files}, {"sources", tally.sources}});
  }
  return out;
}

Json shard_json(const Shard& shard, const std::string& error_if_empty) {
  Json out;
  out["index"] = shard.index;
  out["count"] = shard.count;
  out["of"] = shard.of;
  if (!error_if_empty.empty()) out["error_if_empty"] = error_if_empty;
  return out;
}

}  // namespace

Json report_head() {
  Json out;
  out["schema_version"] = 1;
  out["tool"] = {{"name", "riglint"}, {"version", RIGLINT_VERSION}};
  return out;
}

Json numbers_json(const std::vector<double>& values, int digits) {
  return array_of(values, [&](double value) { return json_number(value, digits); });
}

Json ranges_json(std::span<const FrameRange> ranges) {
  return array_of(ranges, [](const FrameRange& range) { return Json::array({range.first, range.last}); });
}

Json error_json(const std::optional<FileError>& error) {
  return error ? Json{{"code", error->code}, {"message", error->message}} : Json();
}

Json finding_json(const Finding& finding) {
  Json out;
  out["check"] = finding.check;
  out["kind"] = finding.kind;
  out["severity"] = severity_name(finding.severity);
  if (finding.quiet) out["quiet"] = true;
  out["clip"] = finding.clip_index ? Json(finding.clip) : Json();
  out["clip_index"] = or_null(finding.clip_index);
  const ClipSource& source = finding.clip_source;
  out["clip_file"] = or_null(source.file);
  if (!source.file.empty()) {
    out["clip_source"] = {{"repository_path", source.repository_path},
                          {"name", source.name},
                          {"namesakes_before", source.namesakes_before}};
  }
  if (!finding.skin.empty()) out["skin"] = finding.skin;
  if (!finding.scene.empty()) out["scene"] = finding.scene;
  out["cause"] = finding.cause;
  out["cause_type"] = finding.cause_type;
  out["cause_path"] = finding.cause_path;
  if (!finding.control.empty()) {
    out["control"] = finding.control;
    out["control_path"] = finding.control_path;
  }
  if (finding.line > 0) out["line"] = finding.line;
  if (finding.keys_line > 0) out["keys_line"] = finding.keys_line;
  if (const Location& at = finding.edit_at; !at.file.empty()) {
    out["edit_at"] = {{"file", at.file}, {"repository_path", at.repository_path}};
    if (at.line > 0) out["edit_at"]["line"] = at.line;
  }
  if (const Location& home = finding.home; !home.file.empty()) {
    out["home"] = {{"file", home.file}, {"repository_path", home.repository_path}};
  }
  out["node"] = finding.node;
  out["affected"] = finding.affected;
  out["frames"] = ranges_json(finding.frames);
  out["worst_frame"] = finding.worst_frame;
  out["value"] = json_number(finding.value);
  out["limit"] = json_number(finding.limit);
  out["unit"] = finding.unit;
  out["displacement"] = finding.displacement ? json_number(*finding.displacement) : Json();
  out["message"] = finding.message();
  out["headline"] = finding.headline;
  out["details"] = array_of(finding.details, detail_json);
  out["fix"] = finding.all_fixes();
  out["fixes"] = Json::array({finding.fix});
  for (const std::string& other : finding.other_fixes) out["fixes"].push_back(other);
  out["remedies"] = array_of(finding.remedies, remedy_json);
  out["fixable"] = finding.fixable != Fixable::no;
  if (finding.fixable == Fixable::with_all) out["needs_all"] = true;
  out["fingerprint"] = finding.fingerprint;
  return out;
}

std::string json_report(const RunResult& run, const ReportOptions& /*options*/) {
  Json out = report_head();
  if (run.shard) out["shard"] = shard_json(*run.shard, run.error_if_empty);
  if (const std::string problem = shortfall(run); !problem.empty()) out["error"] = problem;
  out["files"] = array_of(run.files, file_json);
  for (const UnreadFile& file : run.unread) {
    out["unread"].push_back({{"path", file.path}, {"kind", file.kind}});
  }
  out["notices"] = all_notices(run);
  out["summary"] = summary_json(summarise(run));
  return json_text(out);
}

}  // namespace riglint
