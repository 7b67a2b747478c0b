#include "report/diff/diff_report.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

void add_measurements(const ClipDifference& clip, Json& out) {
  out["status"] = clip_status_name(clip.status);
  if (!clip.reason.empty()) out["reason"] = clip.reason;
  out["displacement"] = clip.displacement ? json_number(*clip.displacement) : Json();
  out["worst_frame"] = clip.displacement ? Json(clip.worst_frame) : Json();
  out["node"] = or_null(clip.node);
  out["frames"] = ranges_json(clip.frames);
  if (clip.is_between_frames) out["between_frames"] = true;
  if (const auto& order = clip.order_switch) {
    out["order_switch"] = {{"front", order->front}, {"behind", order->behind}, {"frame", order->frame}};
  }
  if (const auto& bone = clip.bare_bone) {
    out["bare_bone"] = {
        {"node", bone->node}, {"frame", bone->frame}, {"displacement", json_number(bone->share_of_height)}};
  }
  if (!clip.part_switch) return;
  out["part_switch"] = {{"part", clip.part_switch->part},
                        {"frame", clip.part_switch->frame},
                        {"drawn_in", clip.part_switch->is_drawn_in_new ? "new" : "old"}};
}

Json clip_difference_json(const ClipDifference& clip) {
  Json out;
  out["name"] = clip.name;
  out["old_name"] = or_null(clip.old_name);
  add_measurements(clip, out);
  out["fps"] = json_number(clip.shared.fps);
  out["old_seconds"] = clip.old_index ? json_number(clip.old_length_s) : Json();
  out["new_seconds"] = clip.new_index ? json_number(clip.new_length_s) : Json();
  return out;
}

Json nodes_json(const NodeDifferences& nodes) {
  Json out;
  out["added"] = nodes.added;
  out["removed"] = nodes.removed;
  out["renamed"] = array_of(nodes.renamed, [](const NodeRename& node) {
    return Json{{"name", node.name}, {"old_name", node.old_name}};
  });
  out["reparented"] = array_of(nodes.reparented, [](const NodeMove& node) {
    return Json{
        {"name", node.name}, {"old_parent", or_null(node.old_parent)}, {"parent", or_null(node.parent)}};
  });
  out["packaging"] = nodes.packaging;
  return out;
}

Json findings_json(const FindingDifferences& findings) {
  Json out;
  out["new"] = array_of(findings.added, finding_json);
  out["worse"] = array_of(findings.worse, [](const WorseFinding& worse) {
    Json finding = finding_json(worse.finding);
    finding["old_severity"] = severity_name(worse.old_severity);
    finding["old_value"] = json_number(worse.old_value);
    return finding;
  });
  out["mended"] = array_of(findings.mended, finding_json);
  return out;
}

Json file_diff_json(const FileDiff& file) {
  const RigDifference& difference = file.difference;
  const bool was_compared = !file.error && file.old_path && file.new_path && difference.are_related;
  Json out;
  out["old"] = or_null(file.old_path);
  out["new"] = or_null(file.new_path);
  if (!file.skin.empty()) out["skin"] = file.skin;
  if (!file.scene.empty()) out["scene"] = file.scene;
  out["status"] = file_status_name(status_of(file));
  out["error"] = error_json(file.error);
  out["measured_on"] = !was_compared ? Json() : Json(difference.measured_vertices() ? "vertices" : "joints");
  out["mesh"] = out["rest_pose"] = nullptr;
  if (was_compared) {
    out["mesh"] = {{"changed_parts", difference.mesh.parts},
                   {"parts_with_other_faces", difference.mesh.refaced},
                   {"parts_with_another_image", difference.mesh.repainted},
                   {"vertices_in_common", difference.mesh.common},
                   {"vertices_added", difference.mesh.added},
                   {"vertices_removed", difference.mesh.removed}};
    add_measurements(difference.rest_pose, out["rest_pose"]);
  }
  out["nodes"] = nodes_json(difference.nodes);
  const auto variant_json = [](const Variant& each) {
    return Json{{"kind", each.noun()}, {"name", each.name}};
  };
  out["variants"] = {{"added", array_of(difference.added_variants, variant_json)},
                     {"removed", array_of(difference.removed_variants, variant_json)}};
  out["clips"] = array_of(difference.clips, clip_difference_json);
  out["findings"] = findings_json(difference.findings);
  out["notices"] = difference.notices;
  return out;
}

}  // namespace

std::string diff_json_report(const DiffRun& run, const ReportOptions& /*options*/) {
  Json out = report_head();
  if (const std::vector<std::string> problems = problems_of(run); !problems.empty()) {
    out["error"] = join(problems, "; ");
  }
  out["tolerance"] = json_number(run.tolerance);
  out["files"] = array_of(run.files, file_diff_json);
  out["notices"] = run.notices;
  return json_text(out);
}

}  // namespace riglint
