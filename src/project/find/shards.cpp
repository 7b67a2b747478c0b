#include "project/find/shards.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "project/scenes/identity.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// 0 for anything else.
std::size_t whole_number(std::string_view text) {
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

void require_each_shard_once(const std::vector<NamedRun>& parts) {
  const auto first =
      std::ranges::find_if(parts, [](const NamedRun& part) { return part.run.shard.has_value(); });
  if (first == parts.end()) return;
  const Shard& model = *first->run.shard;
  std::map<std::size_t, std::string_view> names;
  for (const NamedRun& part : parts) {
    const std::optional<Shard>& shard = part.run.shard;
    if (!shard) {
      fail(ErrorCode::usage, "{} is a shard and {} is not; merge the shards first", first->name, part.name);
    }
    if (shard->count != model.count || shard->of != model.of) {
      fail(ErrorCode::usage, "{} and {} are shards of different runs; give each the same files, flags and N",
           first->name, part.name);
    }
    if (const auto [other, is_new] = names.emplace(shard->index, part.name); !is_new) {
      fail(ErrorCode::usage, "shard {}/{} comes twice: {} and {}", shard->index, model.count, other->second,
           part.name);
    }
  }
  if (names.size() == model.count) return;
  std::size_t missing = 1;
  while (names.contains(missing)) ++missing;
  const std::size_t others = model.count - names.size() - 1;
  fail(ErrorCode::usage, "shard {}/{} is missing{}", missing, model.count,
       others > 0 ? fmt::format(", and {} more", others) : "");
}

void require_each_file_once(const std::vector<NamedRun>& parts) {
  std::map<std::pair<std::string_view, std::string_view>, const NamedRun*> holders;
  for (const NamedRun& part : parts) {
    for (const FileResult& file : part.run.files) {
      const NamedRun* holder = holders.try_emplace({file.path, file.repository_path}, &part).first->second;
      if (holder != &part) {
        fail(ErrorCode::usage, "{} is in both {} and {}", file.path, holder->name, part.name);
      }
    }
  }
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  Shard shard;
  if (slash != std::string::npos) {
    shard = {whole_number(text.substr(0, slash)), whole_number(text.substr(slash + 1))};
  }
  if (shard.index < 1 || shard.index > shard.count) {
    fail(ErrorCode::usage, "--shard {}: expected I/N with I from 1 to N, such as 1/4", text);
  }
  return shard;
}

void keep_shard(std::vector<Target>& targets, Shard& shard, ThreadPool& pool) {
  std::vector<std::string> rig_paths(targets.size());  // empty for what is no rig
  pool.for_each(targets.size(), [&](std::size_t i) {
    const Target& target = targets[i];
    if (target.named || target.refusal || has_rig_extension(target.path) ||
        is_rig_file(*target.files, target.path)) {
      rig_paths[i] = repository_path(target.path, *target.config) + '\n';
    }
  });
  std::vector<Target> kept;
  std::size_t turn = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!rig_paths[i].empty() && turn++ % shard.count == shard.index - 1) {
      kept.push_back(std::move(targets[i]));
    }
  }
  targets = std::move(kept);
  shard.of = hex_hash_of(shard.of + join(rig_paths, ""));
}

RunResult merge_runs(std::vector<NamedRun> parts) {
  require_each_shard_once(parts);
  require_each_file_once(parts);
  RunResult merged;
  std::set<std::string> notices;
  std::map<std::string, std::string> unread;  // every shard lists them all
  for (NamedRun& part : parts) {
    std::ranges::move(part.run.files, std::back_inserter(merged.files));
    for (const UnreadFile& file : part.run.unread) unread[file.path] = file.kind;
    notices.insert(part.run.notices.begin(), part.run.notices.end());
    if (merged.error_if_empty.empty()) merged.error_if_empty = part.run.error_if_empty;
  }
  std::ranges::stable_sort(merged.files, {}, &FileResult::path);
  report_once(merged.files);
  merged.notices.assign(notices.begin(), notices.end());
  for (const auto& [path, kind] : unread) merged.unread.push_back({path, kind});
  return merged;
}

}  // namespace riglint
