#include "playback/record_probe.hpp"

#include <algorithm>
#include <cmath>

#include "measure/scale_sources.hpp"
#include "playback/drawing.hpp"
#include "simulate/code_squash.hpp"

namespace riglint {
namespace {

/// `moment` is of the rest pose where it has no clip.
std::vector<ViewOutline> outlines_by_amount(const RigFacts& facts, const Figure& figure,
                                            const StageView& stage, std::uint32_t deformer,
                                            const WorstFrame& moment, std::span<const double> amounts) {
  const Rig& rig = facts.rig();
  std::vector<ViewOutline> outlines;
  outlines.reserve(amounts.size());
  Silhouette silhouette;
  for (const double amount : amounts) {
    const Clip clip =
        squashed_clip(rig, moment.clip_index ? &rig.clips[*moment.clip_index] : nullptr, deformer, amount);
    const Player player(rig, &clip);
    Snapshot posed(facts, player);
    posed.take(moment.time_s, moment.clip_index ? FrozenScales::nothing() : facts.rest_pose_held());
    const PosedMesh& mesh = posed.mesh(figure.parts);
    outlines.push_back(mesh.empty() ? ViewOutline{}
                                    : stage.outlines(silhouette.contours(mesh), mesh.origin())[0]);
  }
  return outlines;
}

}  // namespace

std::vector<double> amounts_to_draw(double amount) {
  std::vector<double> amounts;
  for (int twentieths = 10; twentieths <= 30; twentieths += twentieths < 20 ? 1 : 2) {
    amounts.push_back(twentieths / 20.0);
  }
  std::erase_if(amounts, [&](double stop) { return std::abs(stop - amount) < 1e-9; });
  amounts.insert(std::ranges::lower_bound(amounts, amount), amount);
  return amounts;
}

std::vector<std::vector<ProbePictures>> record_probe(const RigFacts& facts,
                                                     std::span<const ProbedFigure> figures,
                                                     std::span<const double> amounts, std::size_t& room,
                                                     ThreadPool& pool) {
  const Rig& rig = facts.rig();
  const Player player(rig, nullptr);
  Snapshot rest(facts, player);
  rest.take(0, facts.rest_pose_held());
  std::vector<std::vector<ProbePictures>> pictures;
  for (const ProbedFigure& probed : figures) {
    std::vector<ProbePictures>& drawn =
        pictures.emplace_back(probed.nodes.size() <= room ? probed.nodes.size() : 0);
    room -= drawn.size();
    const Figure& figure = facts.figures().all[probed.index];
    const Box box = rest.bounds(figure.parts);
    const Vec3 feet = box.empty() ? Vec3{0.0} : box.middle() - rig.up * box.extent(rig.up) / 2.0;
    const StageView stage(rig, figure.height, feet, coarse_scanlines);
    pool.for_each(drawn.size(), [&](std::size_t i) {
      const ProbedNode& node = probed.nodes[i];
      drawn[i] = {
          .at_rest = outlines_by_amount(facts, figure, stage, node.deformer, {}, amounts),
          .pivot = stage.point(pivot_of(facts, rest.pose(), {ScaleSource::Type::deformer, node.deformer})),
          .feet_level = stage.point(feet)[1]};
      if (node.displacement.clip_index) {
        drawn[i].most_skewed =
            outlines_by_amount(facts, figure, stage, node.deformer, node.displacement, amounts);
      }
    });
  }
  return pictures;
}

}  // namespace riglint
