#include "checks/describe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/excerpt.hpp"
#include "measure/keys_off_rest.hpp"
#include "simulate/code_squash.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// In a very long chain, whole paths would make the report grow with the square of its length.
std::string cause_path_of(const RigFacts& facts, NodeId node) {
  constexpr std::uint32_t deepest_whole = 256;
  constexpr std::uint32_t steps_kept = 16;
  const Rig& rig = facts.rig();
  if (facts.depth(node) < deepest_whole) return node_path(rig, node);
  std::string end;
  for (std::uint32_t step = 0; step < steps_kept; ++step, node = rig.nodes[node].parent) {
    const Node& at = rig.nodes[node];
    end.insert(0, at.namesakes_before == 0 ? "/" + at.name
                                           : fmt::format("/{}[{}]", at.name, at.namesakes_before + 1));
  }
  return fmt::format("/({} levels){}", facts.depth(node) + 1, end);
}

bool is_keyed_elsewhere(const Clip* clip, ScaleSource cause, const Place& cause_place) {
  if (clip == nullptr || clip->mixed_from || clip->place.document == cause_place.document) return false;
  return cause.type == ScaleSource::Type::morph ||
         (cause.type == ScaleSource::Type::node && std::ranges::any_of(clip->tracks, [&](const Track& track) {
            return track.property != Property::parameter && track.target == cause.index;
          }));
}

/// The line of the keys that move a node off rest: those of its scale, or else any. 0 for none.
int line_of_keys(const ClipRun& run, NodeId node) {
  int line = 0;
  for (const Track& track : run.clip->tracks) {
    if (track.property == Property::parameter || track.target != node || !leaves_rest(run.rig, track)) {
      continue;
    }
    if (track.property == Property::scale) return track.line;
    if (line == 0) line = track.line;
  }
  return line;
}

}  // namespace

void point_at(Finding& finding, const Place& place) {
  finding.edit_place = place;
  finding.keys_line = 0;
  const Place& own = place.document == 0 ? place : finding.cause_place;
  finding.line = own.document == 0 ? own.line : 0;
}

Finding new_finding(const ClipRun& run, std::string_view kind, ScaleSource cause, NodeId node) {
  const Rig& rig = run.rig;
  Finding found{.kind = std::string(kind),
                .clip_index = run.clip_index,
                .cause = source_name(rig, cause),
                .cause_id = cause,
                .node_id = node};
  if (run.clip != nullptr) found.clip = run.clip->name;
  found.node = node == no_id ? found.cause : rig.nodes[node].name;
  if (cause.type == ScaleSource::Type::node) {
    found.cause_type = "node";
    found.cause_path = cause_path_of(run.facts, cause.index);
    found.cause_place = rig.nodes[cause.index].place;
  } else if (cause.type == ScaleSource::Type::morph) {
    const Parameter& weight = rig.parameters[cause.index];
    found.cause_type = "morph";
    found.cause_path = fmt::format("/{}/{}", weight.owner, found.cause);
  } else if (is_code_squash(rig, cause)) {
    found.cause_type = "squash";
    found.cause_path = cause_path_of(run.facts, rig.deformers[cause.index].node);
    found.cause_place = rig.deformers[cause.index].place;
  } else {
    const bool is_deformer = cause.type == ScaleSource::Type::deformer;
    found.cause_type = is_deformer ? "deformer" : "constraint";
    found.cause_path = "/" + found.cause;
    found.cause_place = is_deformer ? rig.deformers[cause.index].place : rig.constraints[cause.index].place;
  }
  if (found.cause_place.document == 0) found.line = found.cause_place.line;
  found.edit_place =
      is_keyed_elsewhere(run.clip, cause, found.cause_place) ? run.clip->place : found.cause_place;
  if (run.clip == nullptr || run.clip->mixed_from || cause.type != ScaleSource::Type::node) return found;
  Place keys = run.clip->place;
  keys.line = line_of_keys(run, cause.index);
  if (rig.is_engine_scene() && keys.line > 0) {
    point_at(found, keys);
  } else {
    found.keys_line = keys.line;
  }
  return found;
}

const ScaledFigure* subject_figure(const ClipRun& run, const Finding& finding) {
  for (const ScaledFigure& scaled : run.scaled_figures()) {
    if (std::ranges::count(scaled.figure->parts, finding.subject.part) > 0) return &scaled;
  }
  return nullptr;
}

void number_as_in_scene(Finding& finding, const Excerpt& excerpt) {
  finding.cause_id = excerpt.in_scene(finding.cause_id);
  finding.node_id = excerpt.in_scene(finding.node_id);
  Subject& subject = finding.subject;
  subject.part = excerpt.part_in_scene(subject.part);
  subject.contact = excerpt.contact_in_scene(subject.contact);
  subject.node = excerpt.in_scene(subject.node);
  for (ScaleSource& source : subject.repeats) source = excerpt.in_scene(source);
}

std::string for_want_of_a_mesh(const Rig& rig, std::string_view reason) {
  if (rig.is_engine_scene()) return "the scene has no sprite or mesh that can be read";
  return fmt::format("{}; lint the mesh's file with --clips-from this one", reason);
}

void add_frame_detail(Finding& finding, int frame) {
  if (finding.clip_index) finding.add(Detail::Kind::frame, fmt::format("frame {}", frame));
}

std::string at_frame(const ClipRun& run, int frame) {
  return run.clip != nullptr ? fmt::format(" at frame {}", frame) : "";
}

std::string vector_text(const Rig& rig, const Vec3& v) {
  std::vector<std::string> numbers(rig.dimensions);
  // Rounding noise beside a real number reads as zero.
  for (int i = 0; i < rig.dimensions; ++i) {
    numbers[i] = rounded(std::abs(v[i]) < 1e-5 * largest(glm::abs(v)) ? 0 : v[i]);
  }
  return fmt::format("({})", join(numbers, ", "));
}

}  // namespace riglint
