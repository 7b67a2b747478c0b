#include "report/html/listed_json.hpp"

#include "checks/registry.hpp"
#include "report/facts.hpp"
#include "report/json.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {

Json listed_finding_json(const Finding& finding, const RecordingIndex& recordings) {
  Json out;
  out["id"] = finding.fingerprint;
  out["check"] = printable(finding.check);
  out["kind"] = printable(finding.kind);
  out["severity"] = severity_name(finding.severity);
  out["quiet"] = finding.quiet;
  out["clip"] = or_null(finding.clip_index);
  out["clipFile"] = printable(finding.clip_source.file);
  out["skin"] = printable(finding.skin);
  out["scene"] = printable(finding.scene);
  out["when"] = printable(when_text(finding, false));
  out["cause"] = printable(finding.cause);
  out["path"] = printable(finding.cause_path);
  out["line"] = finding.line;
  out["node"] = printable(finding.node);
  out["affected"] = printable(listed(finding.affected, 8));
  out["curve"] = kind_of(finding).curve;
  out["frames"] = ranges_json(finding.frames);
  out["worst"] = finding.worst_frame;
  out["value"] = printable(value_text(finding));
  out["number"] = json_number(finding.value);
  out["unit"] = printable(finding.unit);
  out["limit"] = json_number(finding.limit);
  out["headline"] = printable(finding.headline);
  out["facts"] = array_of(facts_of(finding), [](const Fact& fact) {
    return Json::array({fact.label, printable(fact.text)});
  });
  out["fix"] = printable(finding.all_fixes());
  out["recording"] = recordings.place_of(finding.clip_index, finding.variant());
  return out;
}

Json listed_clip_json(const ClipResult& clip, const AcceptedStatuses& accepted,
                      const RecordingIndex& recordings) {
  Json out;
  out["index"] = clip.index;
  out["name"] = printable(clip.name);
  out["clipFile"] = printable(clip.source.file);
  out["fps"] = json_number(clip.fps);
  out["first"] = clip.first_frame;
  out["frames"] = clip.frames;
  out["checks"] = Json::array();
  for (const CheckResult& check : clip.checks) {
    out["checks"].push_back(std::array{printable(check.check), std::string(accepted.status_of(clip, check)),
                                       printable(check.reason)});
  }
  out["recording"] = recordings.place_of(clip.index);
  return out;
}

void describe_checks(Json& data) {
  for (const Check* check : all_checks()) data["checks"][std::string(check->id)] = check->why;
  for (const auto& [check, curve] : all_curves()) {
    data["curves"][std::string(curve->name)] = {
        {"check", check->id}, {"label", curve->label}, {"unit", curve->unit}};
  }
}

}  // namespace riglint
