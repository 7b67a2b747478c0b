// Git guesses at renames from how alike two stored files are. That misses a file that is not yet staged, and
// a re-export of a binary or LFS file, so its guess is one of five kinds of evidence, tried from the surest
// down.
#include "project/git/renames.hpp"

#include <algorithm>
#include <vector>

#include "formats/foreign.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace riglint {
namespace {

/// The old and the new path of each rename that a git diff or log finds, in order.
std::vector<std::pair<Path, Path>> renames_by(const RevisionFiles::Checkout& checkout,
                                              std::vector<std::string> command) {
  command.insert(command.begin() + 1, {"--name-status", "-z", "--diff-filter=R"});
  const std::vector<std::string> records =
      checkout.git.records(command, partial_clone_advice(checkout.commit));
  const auto path = [&](std::size_t i) {
    return absolute_path(checkout.git.folder() / path_from_utf8(records[i]));
  };
  std::vector<std::pair<Path, Path>> renames;
  for (std::size_t i = 0; i + 2 < records.size(); i += 3) renames.emplace_back(path(i + 1), path(i + 2));
  return renames;
}

/// The last `count` names of a path.
Path tail_of(const Path& path, std::ptrdiff_t count) {
  Path tail;
  const std::ptrdiff_t length = std::distance(path.begin(), path.end());
  std::for_each(std::next(path.begin(), std::max<std::ptrdiff_t>(0, length - count)), path.end(),
                [&](const Path& part) { tail /= part; });
  return tail;
}

/// A hash of a text file that is the same with either kind of line end. Nothing for a file that cannot be
/// read, or that git would take for binary.
std::optional<std::uint64_t> hash_of_lines(const Files& files, const Path& path) try {
  constexpr std::size_t bytes_git_looks_at = 8000;
  const File file = files.open(path);
  if (file.read(0, bytes_git_looks_at).find('\0') != std::string::npos) return std::nullopt;
  std::string text = file.read();
  std::erase(text, '\r');
  return hash_of(text);
} catch (const InputError&) {
  return std::nullopt;
}

class RenameSearch {
 public:
  explicit RenameSearch(const RevisionFiles& revision) : revision_(revision) {
    list_work_tree(revision.checkouts().front().git);
    for (const Path& path : revision.paths().value_or(std::vector<Path>())) {
      if (added_.erase(path) == 0 && !is_left_out(path)) found_.deleted.insert(path);
    }
  }

  Renames run() && {
    for (const auto& checkout : revision_.checkouts()) {
      if (is_open()) pair_by_history(checkout);
    }
    if (is_open()) pair_by_bytes();
    if (is_open()) pair_by_lines();
    if (is_open()) pair_by_name();
    for (const auto& checkout : revision_.checkouts()) {
      if (is_open()) pair_by_likeness(checkout);
    }
    return std::move(found_);
  }

 private:
  void list_work_tree(const Git& git) {
    // Each is a letter, a space and a name. "S" is for a file that a sparse checkout leaves out.
    for (const std::string& record :
         git.records({"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"})) {
      const Path path = absolute_path(git.folder() / path_from_utf8(record.substr(2)));
      std::error_code ignored;
      const std::filesystem::file_status status = std::filesystem::symlink_status(path, ignored);
      if (std::filesystem::is_directory(status) && std::filesystem::exists(path / ".git", ignored)) {
        list_work_tree(git.in(path));
      } else if (std::filesystem::is_directory(status) || record.starts_with('S')) {
        left_out_.insert(path);
      } else if (std::filesystem::exists(status)) {
        added_.insert(path);
      }
    }
  }

  /// Not listed, and yet not deleted: ignored, or not checked out.
  [[nodiscard]] bool is_left_out(const Path& file) const {
    for (Path path = file; path.has_relative_path(); path = path.parent_path()) {
      if (left_out_.contains(path)) return true;
    }
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored);
  }

  [[nodiscard]] bool is_open() const { return !added_.empty() && !found_.deleted.empty(); }

  bool pair(const Path& old, const Path& now) {
    if (!found_.deleted.contains(old) || !added_.contains(now)) return false;
    found_.old_by_new.emplace(now, old);
    found_.deleted.erase(old);
    added_.erase(now);
    return true;
  }

  /// Moves that were committed or staged with no other change, whatever was done to the file before or after.
  void pair_by_history(const RevisionFiles::Checkout& checkout) {
    auto moves = renames_by(checkout, {"log", "-M100%", "--format=", "--no-show-signature", "--reverse",
                                       "--topo-order", checkout.commit + "..HEAD", "--"});
    std::ranges::move(renames_by(checkout, {"diff-index", "-M100%", "--cached", "HEAD", "--"}),
                      std::back_inserter(moves));
    std::map<Path, Path> first_names;
    for (const auto& [old, now] : moves) {
      const auto earlier = first_names.extract(old);
      first_names[now] = earlier ? earlier.mapped() : old;
    }
    for (const auto& [now, old] : first_names) pair(old, now);
  }

  void pair_by_bytes() {
    std::multimap<std::uintmax_t, Path> by_size;
    for (const Path& now : added_) {
      std::error_code ignored;
      if (may_be_rig(now)) by_size.emplace(std::filesystem::file_size(now, ignored), now);
    }
    for (const Path& old : std::set(found_.deleted)) {
      if (by_size.empty() || !may_be_rig(old)) continue;
      try {
        const File stored = revision_.open(old);
        std::vector<Path> alike;
        for (auto [at, end] = by_size.equal_range(stored.size()); at != end; ++at) {
          alike.push_back(at->second);
        }
        std::stable_partition(alike.begin(), alike.end(),
                              [&](const Path& now) { return now.filename() == old.filename(); });
        for (const Path& now : alike) {
          if (added_.contains(now) && have_same_bytes(stored, disk_files().open(now)) && pair(old, now)) {
            break;
          }
        }
      } catch (const InputError&) {
        continue;  // a file that is gone need not be at hand
      }
    }
  }

  /// Under `core.autocrlf` or an `eol` attribute, git stores other line ends than it checks out.
  void pair_by_lines() {
    std::multimap<std::uint64_t, Path> gone;
    for (const Path& old : found_.deleted) {
      if (const auto hash = may_be_rig(old) ? hash_of_lines(revision_, old) : std::nullopt) {
        gone.emplace(*hash, old);
      }
    }
    std::multimap<std::uint64_t, Path> came;
    for (const Path& now : added_) {
      if (const auto hash =
              !gone.empty() && may_be_rig(now) ? hash_of_lines(disk_files(), now) : std::nullopt) {
        came.emplace(*hash, now);
      }
    }
    for (const bool needs_same_name : {true, false}) {
      for (const auto& [hash, old] : gone) {
        for (auto [at, end] = came.equal_range(hash); at != end; ++at) {
          if ((!needs_same_name || at->second.filename() == old.filename()) && pair(old, at->second)) break;
        }
      }
    }
  }

  /// One file of a name went, and one came. Where there are several, their folders' names may tell them
  /// apart.
  void pair_by_name() {
    bool is_ambiguous = true;
    for (std::ptrdiff_t names = 1; is_ambiguous; ++names) {
      std::map<Path, std::pair<std::vector<Path>, std::vector<Path>>> by_tail;
      for (const Path& old : found_.deleted) by_tail[tail_of(old, names)].first.push_back(old);
      for (const Path& now : added_) by_tail[tail_of(now, names)].second.push_back(now);
      is_ambiguous = false;
      for (const auto& [tail, files] : by_tail) {
        const auto& [went, came] = files;
        if (went.empty() || came.empty()) continue;
        if (went.size() == 1 && came.size() == 1) {
          pair(went.front(), came.front());
        } else {
          is_ambiguous = true;
        }
      }
    }
  }

  void pair_by_likeness(const RevisionFiles::Checkout& checkout) {
    std::set<std::string> patterns;
    for (const Path& old : found_.deleted) {
      if (may_be_rig(old)) patterns.insert(":(icase)*" + extension_of(old));
    }
    if (patterns.empty()) return;
    std::vector<std::string> command{"diff-index", "-M", "--cached", checkout.commit, "--"};
    command.insert(command.end(), patterns.begin(), patterns.end());
    for (const auto& [old, now] : renames_by(checkout, command)) pair(old, now);
  }

  const RevisionFiles& revision_;
  std::set<Path> added_;
  std::set<Path> left_out_;
  Renames found_;
};

}  // namespace

bool may_be_rig(const Path& path) { return has_rig_extension(path) || extension_of(path) == ".json"; }

Renames find_renames(const RevisionFiles& revision) { return RenameSearch(revision).run(); }

bool have_same_bytes(const File& a, const File& b) {
  constexpr std::size_t step = 1 << 20;
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at < a.size(); at += step) {
    if (a.read(at, step) != b.read(at, step)) return false;
  }
  return true;
}

}  // namespace riglint
