// Which words of a command line are rigs, and which are clip files. `hero.fbx --clips-from a.fbx b.fbx` means
// two clip files, but a hook puts its rigs after `--clips-from a.fbx`, and the parser cannot tell the two
// apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace riglint {

enum class Word : std::uint8_t { path, clip_file, other };

/// All that follows `--` is a path, but CLI11 ends a command there if it has one already. So the dashes go,
/// and those paths are made plain. Returns how many there are.
std::size_t settle_dashes(std::vector<std::string>& arguments);

/// Once the command has its `fewest_paths`, the paths straight after a clip file are clip files too. Any
/// other path after one stays a rig, which the user is told. The last `fixed_paths` are always rigs.
void share_out_paths(std::span<const Word> words, std::size_t fewest_paths, std::size_t fixed_paths,
                     std::vector<std::string>& paths, std::vector<std::string>& clip_files);

}  // namespace riglint
