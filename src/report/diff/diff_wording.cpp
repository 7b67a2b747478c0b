#include "report/diff/diff_wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <span>

#include "checks/worsening.hpp"
#include "report/entries.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string frames_that_differ(const std::vector<FrameRange>& frames) {
  return frames.front().first == frames.back().last ? "no other frame differs"
                                                    : fmt::format("frames {} differ", frames_text(frames));
}

std::vector<const ClipDifference*> clips_that_are(const RigDifference& difference, ClipStatus status) {
  std::vector<const ClipDifference*> clips;
  for (const ClipDifference& clip : difference.clips) {
    if (clip.status == status) clips.push_back(&clip);
  }
  return clips;
}

template <typename Items, typename Word>
std::string listed_as(const Items& items, std::size_t most, Word word) {
  std::vector<std::string> words;
  words.reserve(items.size());
  for (const auto& item : items) words.push_back(word(item));
  return listed(words, most);
}

std::string mesh_text(const MeshDifference& mesh, std::size_t most) {
  std::vector<std::string> others;
  std::ranges::copy_if(mesh.parts, std::back_inserter(others), [&](const std::string& part) {
    return !std::ranges::binary_search(mesh.refaced, part) &&
           !std::ranges::binary_search(mesh.repainted, part);
  });
  if (others.empty()) return "";
  const std::string parts = listed(others, most);
  if (mesh.common == 0) {
    return fmt::format("{} changed, with no vertex in common, so only joints were compared", parts);
  }
  if (mesh.added + mesh.removed == 0) return parts + " changed shape";
  return fmt::format("{} changed; joints stand in for the vertices that came ({}) or went ({})", parts,
                     mesh.added, mesh.removed);
}

/// `line` words the findings of one cause.
template <typename Line>
void add_causes(std::span<const Finding> findings, std::size_t most, std::vector<DiffLine>& lines,
                Line line) {
  const std::vector<CauseFindings> causes = group_by_cause(findings);
  for (const CauseFindings& cause : std::span(causes).first(std::min(most, causes.size()))) {
    lines.push_back(line(cause));
  }
  if (causes.size() > most) {
    lines.push_back(
        {lines.back().label, "and " + counted(causes.size() - most, "more cause"), lines.back().tone});
  }
}

std::string cause_line(const CauseFindings& cause) {
  return fmt::format("{} {}", head_label(cause.front()->severity, cause.front()->check),
                     brief_text(cause, true));
}

}  // namespace

std::string file_title(const FileDiff& file) {
  const std::string variant = !file.skin.empty()    ? ", skin " + file.skin
                              : !file.scene.empty() ? ", scene " + file.scene
                                                    : "";
  if (file.old_path && file.new_path) {
    return fmt::format("{} → {}{}", *file.old_path, *file.new_path, variant);
  }
  return fmt::format("{}, {}", file.path(), file.new_path ? "added" : "removed");
}

std::string change_text(const ClipDifference& clip, const RigDifference& difference) {
  const bool is_rest = &clip == &difference.rest_pose;
  const auto on_frame = [&](int frame) { return is_rest ? "" : fmt::format(" on frame {}", frame); };
  std::vector<std::string> parts;
  if (clip.has_moved) {
    const std::string when = clip.is_between_frames
                                 ? fmt::format(" between frames {} and {}, where a key is stepped",
                                               clip.worst_frame, clip.worst_frame + 1)
                                 : on_frame(clip.worst_frame);
    parts.push_back(
        fmt::format("moves {} at {}{}", share_text(clip.displacement.value_or(0)), clip.node, when));
  }
  if (const auto& part = clip.part_switch) {
    parts.push_back(fmt::format("{} is {} drawn{}", part->part, part->is_drawn_in_new ? "now" : "no longer",
                                on_frame(part->frame)));
  }
  if (const auto& order = clip.order_switch) {
    parts.push_back(
        fmt::format("{} is now in front of {}{}", order->front, order->behind, on_frame(order->frame)));
  }
  if (const auto& bone = clip.bare_bone; bone && !clip.has_moved) {
    parts.push_back(fmt::format("{}, which may carry a prop, moves {}{}", bone->node,
                                share_text(bone->share_of_height), on_frame(bone->frame)));
  }
  if (!clip.frames.empty() && !is_rest) parts.push_back(frames_that_differ(clip.frames));
  if (clip.length_changed) {
    parts.push_back(
        fmt::format("lasts {} s, not {}", rounded(clip.new_length_s), rounded(clip.old_length_s)));
  }
  if (!clip.reason.empty()) parts.push_back(clip.reason);
  if (is_rest && !difference.rest_pose_counts && clip.status == ClipStatus::changed) {
    parts.emplace_back("in this format it is only the frame that was on screen");
  }
  return join(parts, "; ");
}

std::vector<DiffLine> clip_lines(const RigDifference& difference, std::size_t most) {
  std::vector<DiffLine> lines;
  const auto name = [](const ClipDifference* clip) { return clip->name; };
  std::vector<const ClipDifference*> changed = clips_that_are(difference, ClipStatus::changed);
  std::ranges::stable_sort(changed, std::ranges::greater{}, &ClipDifference::displacement);
  const std::size_t in_full = std::min(changed.size(), most);
  for (const ClipDifference* clip : std::span(changed).first(in_full)) {
    lines.push_back(
        {"changed", fmt::format("{}: {}", clip->name, change_text(*clip, difference)), Tone::doubtful, clip});
  }
  if (const auto others = std::span(changed).subspan(in_full); !others.empty()) {
    lines.push_back(
        {"changed",
         fmt::format("{}, by {} or less: {}", counted(others.size(), "more clip"),
                     share_text(others.front()->displacement.value_or(0)), listed_as(others, 3, name)),
         Tone::doubtful});
  }
  if (const ClipDifference& rest = difference.rest_pose; rest.status == ClipStatus::changed) {
    lines.push_back({difference.rest_pose_counts ? "changed" : "note",
                     "the rest pose: " + change_text(rest, difference),
                     difference.rest_pose_counts ? Tone::doubtful : Tone::note});
  }
  const auto add = [&](ClipStatus status, std::string_view label, Tone tone, auto word) {
    const std::vector<const ClipDifference*> clips = clips_that_are(difference, status);
    if (!clips.empty()) lines.push_back({label, listed_as(clips, most, word), tone});
  };
  add(ClipStatus::renamed, "renamed", Tone::doubtful,
      [](const ClipDifference* clip) { return fmt::format("{} → {}", clip->old_name, clip->name); });
  add(ClipStatus::added, "added", Tone::doubtful, name);
  add(ClipStatus::removed, "removed", Tone::doubtful, name);
  add(ClipStatus::not_compared, "not compared", Tone::bad, name);
  const std::vector<const ClipDifference*> same = clips_that_are(difference, ClipStatus::same);
  const std::string how = difference.measured_vertices() ? "" : ", by joints alone";
  if (!same.empty()) {
    lines.push_back(
        {"same", (same.size() > most ? counted(same.size(), "clip") : listed_as(same, most, name)) + how});
  } else if (difference.clips.empty() && difference.rest_pose.status == ClipStatus::same) {
    lines.push_back({"same", "the rest pose" + how});
  }
  return lines;
}

std::vector<DiffLine> rig_lines(const FileDiff& file, std::size_t most) {
  const RigDifference& difference = file.difference;
  const NodeDifferences& nodes = difference.nodes;
  if (!difference.are_related) {
    return {{"unrelated", "the two versions have nothing in common", Tone::doubtful}};
  }
  std::vector<DiffLine> lines;
  const auto add = [&](std::string_view verb, const std::string& names) {
    if (!names.empty()) lines.push_back({"nodes", fmt::format("{} {}", verb, names), Tone::doubtful});
  };
  const auto parent = [](const std::string& name) { return name.empty() ? "the top" : name; };
  add("added", listed(nodes.added, most));
  add("removed", listed(nodes.removed, most));
  add("renamed", listed_as(nodes.renamed, most / 2, [](const NodeRename& node) {
        return fmt::format("{} → {}", node.old_name, node.name);
      }));
  add("moved", listed_as(nodes.reparented, most / 2, [&](const NodeMove& node) {
        return fmt::format("{} from {} to {}", node.name, parent(node.old_parent), parent(node.parent));
      }));
  const auto add_change = [&](std::string_view label, std::string_view words, const std::string& names) {
    if (!names.empty()) lines.push_back({label, std::string(words) + names, Tone::doubtful});
  };
  add_change("added", "", listed_as(difference.added_variants, most, std::mem_fn(&Variant::text)));
  add_change("removed", "", listed_as(difference.removed_variants, most, std::mem_fn(&Variant::text)));
  add_change("mesh", "", mesh_text(difference.mesh, most / 2));
  add_change("mesh", "faces came, went or were turned over in ", listed(difference.mesh.refaced, most / 2));
  add_change("mesh", "another image is shown by ", listed(difference.mesh.repainted, most / 2));
  if (!difference.mesh.changed() && file.old_path && file.new_path && !difference.measured_vertices()) {
    lines.push_back({"note", "there is no mesh, so joints were compared", Tone::note});
  }
  if (!nodes.packaging.empty()) {
    lines.push_back({"note",
                     "left out, as nodes that exporters add and drop: " + listed(nodes.packaging, most / 2),
                     Tone::note});
  }
  const auto resampled = std::ranges::find_if(difference.clips, [](const ClipDifference& clip) {
    return clip.status == ClipStatus::changed && clip.shared.fps != clip.shared.slower_fps;
  });
  if (resampled != difference.clips.end()) {
    lines.push_back(
        {"note",
         fmt::format("one version has {} frames a second and the other {}; resampling moves fast parts",
                     rounded(resampled->shared.slower_fps, 5), rounded(resampled->shared.fps, 5)),
         Tone::note});
  }
  if (difference.rest_pose.status == ClipStatus::not_compared) {
    lines.push_back({"note", "the rest poses were not compared: " + difference.rest_pose.reason, Tone::note});
  }
  for (const std::string& notice : difference.notices) lines.push_back({"note", notice, Tone::note});
  return lines;
}

std::vector<DiffLine> findings_lines(const FindingDifferences& findings, std::size_t most) {
  std::vector<DiffLine> lines;
  add_causes(findings.added, most, lines, [](const CauseFindings& cause) {
    return DiffLine{"new", cause_line(cause), Tone::bad, nullptr, cause.front()};
  });
  std::vector<Finding> worse;
  worse.reserve(findings.worse.size());
  for (const WorseFinding& each : findings.worse) worse.push_back(each.finding);
  add_causes(worse, most, lines, [&](const CauseFindings& cause) {
    const WorseFinding& first = findings.worse[static_cast<std::size_t>(cause.front() - worse.data())];
    const bool is_farther =
        moves_farther(size_of(first.finding), {.displacement = first.old_displacement}, slack_for_edits);
    const std::string moved = is_farther
                                  ? fmt::format(", and moved {} of the height, not {}",
                                                value_text("share", first.old_displacement.value_or(0)),
                                                value_text("share", first.finding.displacement.value_or(0)))
                                  : "";
    const std::string text =
        fmt::format("{}; it is now {}, and was {}{}{}", cause_line(cause), value_text(first.finding),
                    value_text(first.finding.unit, first.old_value),
                    first.old_severity == first.finding.severity
                        ? ""
                        : fmt::format(" ({})", severity_name(first.old_severity)),
                    moved);
    return DiffLine{"worse", text, Tone::bad, nullptr, &first.finding};
  });
  add_causes(findings.mended, most, lines, [](const CauseFindings& cause) {
    return DiffLine{"mended", cause_line(cause), Tone::good};
  });
  return lines;
}

std::vector<DiffLine> file_lines(const FileDiff& file, bool verbose) {
  constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
  const std::size_t most_clips = verbose ? all : 6;
  const std::size_t most_causes = verbose ? all : 3;
  std::vector<DiffLine> lines = clip_lines(file.difference, most_clips);
  std::ranges::move(findings_lines(file.difference.findings, most_causes), std::back_inserter(lines));
  std::ranges::move(rig_lines(file, most_clips), std::back_inserter(lines));
  return lines;
}

bool is_worth_telling(const FileDiff& file, const DiffRun& run, bool verbose) {
  return verbose || run.files.size() == 1 || status_of(file) != FileStatus::same ||
         !file.difference.notices.empty();
}

std::string diff_totals_text(const DiffRun& run) {
  std::map<FileStatus, std::size_t> files;
  std::map<ClipStatus, std::size_t> clips;
  std::array<std::size_t, 3> findings{};
  for (const FileDiff& file : run.files) {
    ++files[status_of(file)];
    for (const ClipDifference& clip : file.difference.clips) ++clips[clip.status];
    findings[0] += file.difference.findings.added.size();
    findings[1] += file.difference.findings.worse.size();
    findings[2] += file.difference.findings.mended.size();
  }
  std::vector<std::string> sentences;
  const auto add = [&](std::string_view heading,
                       const std::vector<std::pair<std::size_t, std::string_view>>& counts) {
    std::vector<std::string> parts;
    for (const auto& [count, word] : counts) {
      if (count > 0) parts.push_back(fmt::format("{} {}", count, word));
    }
    if (!parts.empty()) sentences.push_back(fmt::format("{}: {}.", heading, join(parts, ", ")));
  };
  add("Rigs", {{files[FileStatus::changed], "changed"},
               {files[FileStatus::unrelated], "unrelated"},
               {files[FileStatus::added], "added"},
               {files[FileStatus::removed], "removed"},
               {files[FileStatus::same], "same"},
               {files[FileStatus::not_compared], "not compared"}});
  add("Clips", {{clips[ClipStatus::changed], "changed"},
                {clips[ClipStatus::renamed], "renamed"},
                {clips[ClipStatus::added], "added"},
                {clips[ClipStatus::removed], "removed"},
                {clips[ClipStatus::same], "same"},
                {clips[ClipStatus::not_compared], "not compared"}});
  add("Findings", {{findings[0], "new"}, {findings[1], "worse"}, {findings[2], "mended"}});
  return sentences.empty() ? "No rig changed." : join(sentences, " ");
}

}  // namespace riglint
