#include "checks/shear/tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/find_cause.hpp"

namespace riglint {
namespace {

std::string_view kind_name(SkewKind kind) {
  constexpr std::string_view names[] = {"inherited", "baked", "authored", "directional"};
  return names[static_cast<int>(kind)];
}

std::string_view remark(SkewKind kind, Excuse excuse) {
  if (kind == SkewKind::directional) return ", which reads as a deliberate stretch along a diagonal";
  if (excuse == Excuse::popping) return ", but it is appearing, vanishing or flipping in this clip";
  if (excuse == Excuse::small_part) return ", but little or nothing of it is seen";
  if (excuse == Excuse::no_geometry) return ", but it moves no geometry";
  return "";
}

bool moves(NodeId node, const Part& part) {
  return part.joints.empty() ? part.node == node
                             : std::ranges::find(part.joints, node, &Joint::node) != part.joints.end();
}

}  // namespace

void ShearTally::add(const Blame& blame, Excuse excuse, const Pose& pose, int frame) {
  Record& record = records_[{pose.nodes[blame.culprit].scaled_by, blame.kind}][{blame.node, excuse}];
  add_frame(record.frames, frame);
  if (blame.skew_deg <= record.worst_deg + 1e-4) return;  // of equal frames, keep the first
  record = {blame.node,
            excuse,
            std::move(record.frames),
            blame.skew_deg,
            frame,
            blame.culprit,
            pose.values.nodes[blame.culprit].scale};
}

std::vector<Finding> ShearTally::findings(double warn_deg, double error_deg,
                                          const std::vector<bool>& pops) const {
  std::vector<Finding> found;
  for (const auto& [cause, records] : records_) {
    // The nodes with the weakest excuse speak for the cause.
    std::map<Excuse, std::vector<const Record*>> by_excuse;
    for (const auto& [key, record] : records) {
      const bool popping = record.excuse == Excuse::none && !pops.empty() && pops[record.node];
      by_excuse[popping ? Excuse::popping : record.excuse].push_back(&record);
    }
    const auto& [excuse, speaking] = *by_excuse.begin();
    Finding finding = describe(cause, speaking, excuse);
    finding.quiet =
        excuse != Excuse::none || cause.second == SkewKind::authored || cause.second == SkewKind::directional;
    bool is_error = !finding.quiet && finding.value > error_deg;
    if (is_error && std::ranges::all_of(speaking, [&](const Record* record) {
          return record->worst_deg <= error_deg || is_foreshortened(*record);
        })) {
      is_error = false;
      finding.message += ", which may be one mesh foreshortened on purpose";
    }
    finding.severity = finding.quiet ? Severity::note : is_error ? Severity::error : Severity::warning;
    finding.limit = is_error ? error_deg : warn_deg;
    found.push_back(std::move(finding));
  }
  return found;
}

/// A flat wing or leaf is turned away from the viewer by thinning its first bone, and the rest of the same
/// mesh is meant to thin with it. A squash differs in that it keeps its area.
bool ShearTally::is_foreshortened(const Record& record) const {
  const Rig& rig = run_.rig;
  const Vec3 share = share_of_rest(record.culprit_scale, rig.nodes[record.culprit].rest_scale());
  if (!(std::abs(share.x * share.y * share.z) < foreshortening_)) return false;
  return std::ranges::all_of(
      rig.parts, [&](const Part& part) { return !moves(record.node, part) || moves(record.culprit, part); });
}

Finding ShearTally::describe(const Cause& cause, std::vector<const Record*> records, Excuse excuse) const {
  const Rig& rig = run_.rig;
  const auto [source, kind] = cause;
  // Children that only follow their parent share its skew, so of equals the topmost is named. Names, not the
  // file's order, settle the rest.
  const double worst_deg = std::ranges::max(records, {}, &Record::worst_deg)->worst_deg;
  std::ranges::stable_sort(records, {}, [&](const Record* record) {
    return std::tuple<bool, std::uint32_t, std::string_view>(
        record->worst_deg < worst_deg - 0.01, run_.facts.depth(record->node), rig.nodes[record->node].name);
  });
  const Record& worst = *records.front();

  Finding finding = new_finding(run_, kind_name(kind), source, worst.node);
  for (const Record* record : records) {
    finding.frames.insert(finding.frames.end(), record->frames.begin(), record->frames.end());
    if (record != &worst) finding.affected.push_back(rig.nodes[record->node].name);
  }
  merge_frames(finding.frames);
  finding.worst_frame = worst.worst_frame;
  finding.value = worst.worst_deg;
  finding.unit = "degrees";

  const std::string scale = vector_text(rig, worst.culprit_scale);
  std::string subject = fmt::format("the scale of {} {}", finding.cause, scale);
  if (kind == SkewKind::authored) {
    subject = fmt::format("the skew set on {}", rig.nodes[worst.culprit].name);
  } else if (kind == SkewKind::baked) {
    subject = fmt::format("the shear baked into the matrix of {}", finding.cause);
  } else if (source.type != ScaleSource::Type::node) {
    subject = fmt::format("the {} {} scales {} to {}, which", finding.cause_type, finding.cause,
                          rig.nodes[worst.culprit].name, scale);
  }
  finding.message = fmt::format("{} skews {} by {:.1f}°{}{}", subject, finding.node, finding.value,
                                at_frame(run_, worst.worst_frame), remark(kind, excuse));
  std::vector<Remedy> remedies;
  if (kind == SkewKind::inherited) remedies = remedies_for(finding, worst, records);
  if (kind == SkewKind::baked) remedies = {{Remedy::Kind::apply_transform, finding.cause}};
  set_remedies(finding, rig, std::move(remedies));
  return finding;
}

std::vector<Remedy> ShearTally::remedies_for(const Finding& finding, const Record& worst,
                                             std::span<const Record* const> records) const {
  const Rig& rig = run_.rig;
  // What must stop inheriting is the highest skewed node on the way to the worst one.
  std::vector<NodeId> skewed(records.size());
  std::ranges::transform(records, skewed.begin(), &Record::node);
  std::ranges::sort(skewed);
  NodeId top = worst.node;
  while (std::ranges::binary_search(skewed, rig.nodes[top].parent) &&
         rig.nodes[top].parent != worst.culprit) {
    top = rig.nodes[top].parent;
  }
  const bool only_props = run_.facts.skins(worst.culprit) &&
                          std::ranges::none_of(skewed, [&](NodeId node) { return run_.facts.skins(node); });

  Remedy::Kind advice = only_props ? Remedy::Kind::reparent : Remedy::Kind::scale_a_leaf;
  if (finding.cause_id.type == ScaleSource::Type::constraint) {
    advice = Remedy::Kind::scale_evenly;
  } else if (finding.cause_id.type == ScaleSource::Type::deformer) {
    advice = Remedy::Kind::squash_last;
  } else if (!only_props && !is_off_rest(worst.culprit_scale, rig.nodes[worst.culprit].rest_scale())) {
    advice = Remedy::Kind::apply_scale;
  }
  std::vector<Remedy> remedies{{advice, finding.cause, {rig.nodes[top].name}}};
  if (advice == Remedy::Kind::reparent && rig.origin.format == FileFormat::native)
    advice = Remedy::Kind::scale_a_leaf;
  if (advice != Remedy::Kind::scale_a_leaf) return remedies;
  // A bone with nothing of its own to scale is a squash control, under which a ball may spin on purpose.
  if (run_.facts.has_geometry() && !run_.facts.holds_geometry(worst.culprit)) {
    remedies.push_back({Remedy::Kind::waive, finding.cause});
  }
  if (finding.frames.front().first == finding.frames.back().last && run_.timeline.size() > 1) {
    remedies.push_back(
        {.kind = Remedy::Kind::delete_key, .node = finding.cause, .frame = finding.worst_frame});
  }
  return remedies;
}

}  // namespace riglint
