#include "lint/variants.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "checks/registry.hpp"
#include "checks/worsening.hpp"
#include "lint/settle.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The bytes of all that a skin can change. Only types with no padding are added.
class SkinBytes {
 public:
  explicit SkinBytes(const Rig& rig) {
    for (const Mesh& mesh : rig.meshes) add_mesh(mesh);
    for (const Part& part : rig.parts) add_part(part);
    for (const Parameter& parameter : rig.parameters) add(parameter.rest);
    for (const Contact& contact : rig.contacts) {
      add_lists(contact.name);
      add(contact.point.node, contact.point.offset);
    }
    for (const Constraint& constraint : rig.constraints) add_constraint(constraint);
    for (const Clip& clip : rig.clips) {
      add(clip.end_s, clip.tracks.size());
      for (const Track& track : clip.tracks) {
        add(track.property, track.target);
        // A skin turns a bone's keys on or off, but has deform keys of its own.
        if (track.property == Property::parameter) add_lists(track.curve.times_s, track.curve.values);
      }
    }
  }

  [[nodiscard]] std::uint64_t digest() const { return std::hash<std::string>()(bytes_); }

 private:
  template <typename... Values>
  void add(const Values&... values) {
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  }

  template <typename... Lists>
  void add_lists(const Lists&... lists) {
    add(lists.size()...);
    (bytes_.append(reinterpret_cast<const char*>(lists.data()), std::span(lists).size_bytes()), ...);
  }

  void add_mesh(const Mesh& mesh) {
    add_lists(mesh.positions, mesh.triangles, mesh.influence_starts, mesh.influences, mesh.odd_sums);
    for (const Morph& morph : mesh.morphs) add_lists(morph.indices, morph.offsets, morph.response);
  }

  void add_part(const Part& part) {
    add_lists(part.name, part.morph_parameters);
    add(part.mesh, part.node, part.shown_at, part.opacity, part.layer);
    for_each_showing_parameter(part, [&](ParameterId id) { add(id); });
    for (const Joint& joint : part.joints) add(joint.node);
  }

  void add_constraint(const Constraint& constraint) {
    add_lists(constraint.name, constraint.nodes);
    const auto* path = std::get_if<PathConstraint>(&constraint.rule);
    if (path == nullptr || !path->splines) return;
    for (const Spline& spline : *path->splines) {
      add_mesh(spline.mesh);
      add_part(spline.part);
      add(spline.closed, spline.constant_speed);
      add_lists(spline.stored_lengths);
    }
  }

  std::string bytes_;
};

std::string fault_key(const Finding& finding) {
  return kind_of(finding).once_per_file ? finding.check + " " + finding.kind : finding.fingerprint;
}

/// Keeps the graver of two, and of equals the one that shows more. Returns whether that is `other`.
bool keep_worse(Finding& kept, Finding other) {
  const auto grade = [](const Finding& f) { return std::pair(f.severity, !f.quiet); };
  const auto outgrows = [](double value, const Finding& f) {
    return magnitude(f.unit, value) > slack_for_rounding.magnitude_factor * magnitude(f);
  };
  const bool are_as_grave = grade(other) == grade(kept);
  const bool is_worse = !are_as_grave                     ? grade(other) > grade(kept)
                        : rank_of(other) != rank_of(kept) ? rank_of(other) < rank_of(kept)
                                                          : outgrows(other.value, kept);
  if (is_worse) std::swap(kept, other);
  if (are_as_grave && size_of(other).magnitude > size_of(kept).magnitude) {
    kept.value_elsewhere = largest_value(other);
  }
  return is_worse;
}

void add_statuses(ClipResult& clip, const ClipResult& other) {
  for (std::size_t i = 0; i < clip.checks.size() && !clip.overflows; ++i) {
    if (other.overflows || other.checks[i].reason.empty()) clip.checks[i].reason = other.checks[i].reason;
  }
  clip.overflows |= other.overflows;
}

}  // namespace

std::uint64_t digest_of_skin(const Rig& rig) { return SkinBytes(rig).digest(); }

void MeshFaults::sift(std::vector<Finding>& findings) {
  const std::size_t of_earlier_skins = seen_.size();
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    const auto is_namesake = [&](const Finding& other) {
      return other.kind == finding.kind && other.cause_path == finding.cause_path;
    };
    const auto is_same = [&](const Finding& other) {
      return is_namesake(other) && other.subject.vertices == finding.subject.vertices &&
             (other.value == finding.value || kind_of(finding).is_measured_in_clips);
    };
    if (!finding.subject.vertices.empty()) {
      const auto earlier = std::span(seen_).first(of_earlier_skins);
      const auto same = std::ranges::find_if(earlier, is_same);
      if (same != earlier.end() && same->is_known_by_variant) continue;
      if (same == earlier.end()) {
        finding.is_known_by_variant = std::ranges::any_of(earlier, is_namesake);
        seen_.push_back(finding);
      }
    }
    kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
}

void add_variant(RigResult& result, RigResult other) {
  std::map<std::string, std::size_t> known;
  for (std::size_t i = 0; i < result.findings.size(); ++i) known.emplace(fault_key(result.findings[i]), i);
  std::set<std::optional<std::size_t>> worse_clips;
  for (Finding& finding : other.findings) {
    const std::optional<std::size_t> clip = finding.clip_index;
    const auto same = known.find(fault_key(finding));
    if (same == known.end()) {
      result.findings.push_back(std::move(finding));
    } else if (!keep_worse(result.findings[same->second], std::move(finding))) {
      continue;
    }
    worse_clips.insert(clip);
  }
  std::ranges::stable_sort(result.findings, {}, [](const Finding& finding) { return rank_of(finding); });
  for (ClipResult& added : other.clips) {
    ClipResult& clip = *std::ranges::lower_bound(result.clips, added.index, {}, &ClipResult::index);
    add_statuses(clip, added);
    // The curves that are drawn under a finding must be of its variant.
    if (worse_clips.contains(added.index) && !added.curves.empty()) clip.curves = std::move(added.curves);
  }
  settle_statuses(result.clips, result.findings);
  add_missing(result.notices, other.notices);
}

}  // namespace riglint
