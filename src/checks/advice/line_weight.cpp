// A stroke that scales with its shape is as uneven as the shape's stretch, so the largest factor over the
// smallest is its thickest side over its thinnest. A smear is a blur, and its line is not read.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "checks/advice/advice.hpp"
#include "measure/frame.hpp"
#include "measure/motion/stretch.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// What one source does to the strokes at its worst.
struct Stroke {
  double ratio = 0;  // thickest over thinnest
  double thinnest = 0, thickest = 0;
  NodeId node = no_id;
  int frame = 0;
  std::vector<FrameRange> frames;
};

Finding describe_stroke(const ClipRun& run, ScaleSource cause, const Stroke& stroke, double limit) {
  Finding note =
      new_note(run, "scaled-stroke", cause, stroke.node, {stroke.frame, stroke.ratio, limit, "ratio"});
  note.frames = stroke.frames;
  note.headline = fmt::format("{} distorts the outline of {}", cause_text(note), note.node);
  note.add(Detail::Kind::evidence,
           fmt::format("at frame {} its stroke runs from {} to {} of its width, a ratio of {}", stroke.frame,
                       rounded(stroke.thinnest), rounded(stroke.thickest), rounded(stroke.ratio)));
  note.add(Detail::Kind::consequence, "the pen seems to change");
  note.fix = fmt::format(
      "stroke {} after it is deformed, at a constant width, and set \"scales\" to false in its outline",
      note.node);
  return note;
}

Outcome advise_on_line_weight(const ClipRun& run, const Limits& limits) {
  const Rig& rig = run.rig;
  if (run.scale_sources().empty()) return {};
  if (std::ranges::none_of(rig.parts, [](const Part& part) { return part.outline.has_value(); })) {
    return {.skipped_because = "no outline"};
  }
  const ClipMotion& motion = run.motion();
  const double limit = limits.at("ratio");
  std::map<ScaleSource, Stroke> strokes;
  Pose played, rest;
  StretchBlame blame;
  for (std::size_t i = 0; i < motion.drawings.size(); ++i) {
    run.player.pose(motion.drawings.time_s(i), motion.unsmeared, played);
    run.player.pose(motion.drawings.time_s(i), run.rest_scale(), rest);
    blame.find(run, played);
    for (const Part& part : rig.parts) {
      if (!part.outline || !part.outline->scales || part.outline->width == 0 ||
          blame.of(part.node).size == 0) {
        continue;
      }
      const std::optional<PrincipalStretch> stretch = drawn_stretch(rig, played, rest, part.node);
      if (!stretch) continue;
      const double thinnest = smallest_size(stretch->factors, rig.dimensions);
      const double thickest = largest_size(stretch->factors, rig.dimensions);
      if (is_popping(thinnest) || thickest <= limit * thinnest) continue;
      Stroke& stroke = strokes[blame.of(part.node).source];
      const FrameRange frames = motion.drawings.frames(i);
      if (stroke.frames.empty() || stroke.frames.back() != frames) stroke.frames.push_back(frames);
      const double gain = thickest / thinnest - stroke.ratio;
      if (gain > 1e-6 ||
          (gain > -1e-6 && stroke.node != no_id && rig.nodes[part.node].name < rig.nodes[stroke.node].name)) {
        stroke = {thickest / thinnest, thinnest, thickest, part.node, frames.first, std::move(stroke.frames)};
      }
    }
  }
  WorstFindings notes;
  for (const auto& [cause, stroke] : strokes) notes.add(describe_stroke(run, cause, stroke, limit));
  return std::move(notes).outcome();
}

/// The stroke's thickest side over its thinnest.
Gauge stroke_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  return {"Stroke of " + finding.node, [&run, node = finding.node_id](Frame& frame) {
            const std::optional<PrincipalStretch> stretch =
                drawn_stretch(run.rig, frame.unsmeared().pose(), frame.at_rest_scale().pose(), node);
            if (!stretch) return 1.0;
            const Vec3& factors = stretch->factors;
            return largest_size(factors, run.rig.dimensions) / smallest_size(factors, run.rig.dimensions);
          }};
}

constexpr std::array line_weight_limits{
    Limit{"ratio", 1.25, "the most that a stroke's thickest side may be of its thinnest"},
};

}  // namespace

extern const Check line_weight_check{
    .id = "line-weight",
    .summary = "An outline's stroke scales with the squash.",
    .what =
        "For each outline that scales with its shape, the stroke's thickest side over its thinnest. Even "
        "scale, as in a zoom, is exempt. Only native rigs state outlines; a clip with scale in a rig with "
        "none is skipped.",
    .why =
        "A squash to 0.7 that keeps its area draws the sides twice as thick as the top. The line belongs to "
        "the pen and not to the character, so the drawing reads as a stretched picture.",
    .fix =
        "Deform the path, and then stroke it at a constant width. In the rig, set \"scales\" to false in the "
        "outline.",
    .limits = line_weight_limits,
    .kinds = {{.name = "scaled-stroke",
               .meaning = "an outline's stroke is squashed with its shape",
               .gauge = stroke_gauge}},
    .group = &advice_group,
    .start = start_advice<advise_on_line_weight>};

}  // namespace riglint
