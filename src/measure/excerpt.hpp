// An excerpt is one clip on some of a scene's islands, cut out as a small rig. A check runs on it as on any
// rig, and costs no more than that rig would. Its facts are the whole scene's, so each figure keeps its
// height, its floor and what other clips do to it. An excerpt of every island is the scene itself, and copies
// nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "measure/clip_run.hpp"
#include "measure/islands.hpp"
#include "rig/subset.hpp"

namespace riglint {

/// One clip of a scene, or its rest pose, made ready to be cut. Threads can share one.
class DividedClip {
 public:
  /// `fps` replaces the clip's own rate.
  DividedClip(const Islands& islands, std::optional<std::size_t> index, std::optional<double> fps);

  /// As `Islands::moved_by`.
  [[nodiscard]] const std::vector<IslandList>& groups() const { return groups_; }
  /// All of those.
  [[nodiscard]] IslandList moved() const;
  [[nodiscard]] const Islands& islands() const { return islands_; }

 private:
  friend class Excerpt;

  const Islands& islands_;
  std::optional<std::size_t> index_;
  const Clip* clip_;
  Timeline timeline_;
  std::vector<IslandList> groups_;
  std::optional<ClipCutter> cutter_;
};

class Excerpt {
 public:
  /// `all_that_moves` is the run of which this is one group, if it is.
  Excerpt(const DividedClip& scene, const IslandList& islands, ThreadPool& pool,
          const ClipRun* all_that_moves = nullptr);
  Excerpt(const Excerpt&) = delete;
  Excerpt& operator=(const Excerpt&) = delete;

  ClipRun& run() { return *run_; }

  /// Between the scene's numbers and those of `run()`.
  [[nodiscard]] NodeId in_scene(NodeId node) const { return facts_ ? kept_.nodes.in_whole(node) : node; }
  [[nodiscard]] NodeId in_excerpt(NodeId node) const { return facts_ ? kept_.nodes.in_cut(node) : node; }
  [[nodiscard]] ScaleSource in_scene(ScaleSource source) const;
  [[nodiscard]] std::uint32_t part_in_scene(std::uint32_t part) const {
    return facts_ ? kept_.parts.in_whole(part) : part;
  }
  [[nodiscard]] std::uint32_t contact_in_scene(std::uint32_t contact) const {
    return facts_ ? kept_.contacts.in_whole(contact) : contact;
  }

 private:
  RigSubset kept_;
  Rig rig_;
  std::optional<RigFacts> facts_;  // none where it has every island, and runs on the scene itself
  std::optional<ClipRun> run_;
};

}  // namespace riglint
