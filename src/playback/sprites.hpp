// A frame holds only where its sprites are. Their pixels are cut out afterwards, for many recordings at once,
// so that a sheet is decoded seldom and a page holds each cell once.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "measure/snapshot.hpp"
#include "playback/cast.hpp"
#include "support/file_source.hpp"

namespace riglint {

/// Places one version's sprites, and lists in a recording those that it comes to show.
class SpritePlacer {
 public:
  SpritePlacer(const RigFacts& facts, const Cast& cast, bool is_old_version = false);

  /// Back to front. None for a cast that shows no image, which outlines draw better.
  std::vector<PlacedSprite> place(Snapshot& snapshot, const StageView& stage, Recording& recording);

 private:
  const RigFacts& facts_;
  const Cast& cast_;
  bool is_old_version_;
  bool has_images_;
  std::map<std::size_t, std::uint32_t> sprite_of_part_;
};

/// The images of one page, within its budget.
class Album {
 public:
  /// Gives the recordings, which come most urgent first, their images. One that cannot have them all keeps
  /// its outlines alone. `old_files` are for the old version of a diff.
  void illustrate(std::span<Recording* const> recordings, const Files* files,
                  const Files* old_files = nullptr);

 private:
  std::shared_ptr<const SpriteImage> keep(SpriteImage image);

  std::map<std::string_view, std::shared_ptr<const SpriteImage>> by_bytes_;
  std::size_t spent_bytes_ = 0;
};

}  // namespace riglint
