// Each shard works out the same split by itself, so that no job has to tell the others.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lint/result.hpp"
#include "project/find/find_files.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// From "2/5". Throws `InputError`.
Shard parse_shard(std::string_view text);

/// Deals the rigs out in path order, keeps this shard's, and hashes all their paths into `shard.of`. Files
/// that are no rig take no turn, so that textures, or the reports of other shards, do not move the split.
void keep_shard(std::vector<Target>& targets, Shard& shard, ThreadPool& pool);

struct NamedRun {
  std::string name;
  RunResult run;
};

/// What one run over all their files would have given. Throws `InputError` where a shard is missing, or a
/// shard or a file comes twice.
RunResult merge_runs(std::vector<NamedRun> parts);

}  // namespace riglint
