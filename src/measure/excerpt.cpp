#include "measure/excerpt.hpp"

namespace riglint {

DividedClip::DividedClip(const Islands& islands, std::optional<std::size_t> index, std::optional<double> fps)
    : islands_(islands),
      index_(index),
      clip_(index ? &islands.facts().rig().clips[*index] : nullptr),
      timeline_(clip_ != nullptr ? Timeline(*clip_, fps) : Timeline()),
      groups_(islands.moved_by(clip_)) {
  if (clip_ != nullptr && !islands.is_whole()) cutter_.emplace(*clip_);
}

IslandList DividedClip::moved() const {
  IslandList all;
  for (const IslandList& group : groups_) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Excerpt::Excerpt(const DividedClip& scene, const IslandList& islands, ThreadPool& pool,
                 const ClipRun* all_that_moves) {
  const RigFacts* facts = &scene.islands_.facts();
  const Clip* clip = scene.clip_;
  if (islands.size() < scene.islands_.all().size()) {
    kept_ = scene.islands_.subset_of(islands);
    if (scene.cutter_) scene.cutter_->widen(kept_);
    rig_ = cut_rig(facts->rig(), kept_);
    if (scene.cutter_) clip = &rig_.clips.emplace_back(scene.cutter_->cut(kept_));
    facts = &facts_.emplace(*facts, rig_, kept_);
  }
  run_.emplace(*facts, scene.index_, clip, scene.timeline_, pool, all_that_moves);
}

ScaleSource Excerpt::in_scene(ScaleSource source) const {
  if (!facts_) return source;
  const KeptIndices& kept = source.type == ScaleSource::Type::node       ? kept_.nodes
                            : source.type == ScaleSource::Type::deformer ? kept_.deformers
                                                                         : kept_.parameters;
  return {source.type, kept.in_whole(source.index)};
}

}  // namespace riglint
