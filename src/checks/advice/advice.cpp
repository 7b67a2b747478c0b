#include "checks/advice/advice.hpp"

#include <algorithm>

#include "checks/describe.hpp"
#include "measure/displacement.hpp"

namespace riglint {

Finding new_note(const ClipRun& run, std::string_view kind, ScaleSource cause, NodeId node,
                 const Reading& reading) {
  Finding note = new_finding(run, kind, cause, node);
  note.severity = Severity::note;
  note.worst_frame = reading.frame;
  note.value = reading.value;
  note.limit = reading.limit;
  note.unit = reading.unit;
  return note;
}

void WorstFindings::add(Finding note) {
  const auto [entry, is_new] = notes_.try_emplace({note.cause_id, note.kind}, note);
  if (is_new) return;
  Finding& kept = entry->second;
  std::vector<FrameRange> frames = std::move(kept.frames);
  frames.insert(frames.end(), note.frames.begin(), note.frames.end());
  constexpr double noise = 1e-4;  // which must not decide between a left side and a right
  const double gain = magnitude(note) / magnitude(kept) - 1;
  if (gain > noise || (gain > -noise && note.node < kept.node)) kept = std::move(note);
  kept.frames = std::move(frames);
}

void WorstFindings::add(Finding note, const BodyPath& path, std::size_t first, std::size_t last) {
  for (std::size_t i = first; i <= last; ++i) note.frames.push_back(path.samples[i].frames);
  add(std::move(note));
}

Outcome WorstFindings::outcome(std::string skipped_because) && {
  Outcome outcome{.skipped_because = std::move(skipped_because)};
  for (auto& [key, note] : notes_) {
    merge_frames(note.frames);
    outcome.findings.push_back(std::move(note));
  }
  return outcome;
}

Outcome with_displacements(const ClipRun& run, Outcome outcome) {
  Snapshot played = run.snapshot();
  Snapshot without = run.snapshot();
  for (Finding& note : outcome.findings) {
    const double time_s = run.timeline.time_s(run.timeline.index_or_last(note.worst_frame));
    played.take(time_s, FrozenScales::nothing());
    without.take(time_s, FrozenScales::only({note.cause_id}));
    if (const auto moved = displacement(played, without)) note.displacement = moved->share_of_height;
  }
  return outcome;
}

std::string why_no_landings(const ClipRun& run) {
  if (run.facts.has_geometry()) return "";
  const bool sizeless = std::ranges::any_of(run.motion().body_motions(),
                                            [](const BodyMotion& a) { return a.path.height == 0; });
  return sizeless ? for_want_of_a_mesh(run.rig, "no mesh or skeleton to give it a size") : "";
}

}  // namespace riglint
