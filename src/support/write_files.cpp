#include "support/write_files.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <deque>
#include <random>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

namespace fs = std::filesystem;

std::FILE* open_to_append(const Path& path) {
#ifdef _WIN32
  return _wfopen(path.c_str(), L"ab");
#else
  return std::fopen(path.c_str(), "ab");
#endif
}

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// Without this, a power cut just after a rename can leave an empty file under the new name.
bool reach_disk([[maybe_unused]] std::FILE* file) {
#ifdef _WIN32
  return true;
#else
  return fsync(fileno(file)) == 0 || (errno != EIO && errno != ENOSPC && errno != EDQUOT);
#endif
}

std::error_code append_whole(const Path& path, std::string_view content) {
  std::FILE* file = open_to_append(path);
  if (file == nullptr) return last_error();
  std::error_code error;
  if (std::fwrite(content.data(), 1, content.size(), file) != content.size() || std::fflush(file) != 0 ||
      !reach_disk(file)) {
    error = last_error();
  }
  if (std::fclose(file) != 0 && !error) error = last_error();
  return error;
}

/// A device, a pipe, or a name for whatever the shell has opened. None of them may be replaced.
bool is_stream(const Path& path, const fs::file_status& status) {
  return (fs::exists(status) && !fs::is_regular_file(status)) || path == "/dev/stdout" ||
         path == "/dev/stderr" || path.parent_path() == "/dev/fd";
}

/// Where links lead, whether or not a file is there yet.
Path end_of_links(Path path, std::error_code& error) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; !error && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
    if (links == most_links) error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
  }
  return path;
}

void require_written(const Path& path, const std::error_code& error) {
  if (error) fail(ErrorCode::unreadable, "{}: cannot be written: {}", path_text(path), error.message());
}

/// Whatever the system refuses is left as a new file would have it.
void copy_attributes([[maybe_unused]] const Path& from, [[maybe_unused]] const Path& to) {
#ifndef _WIN32
  // Only root may give a file away, but anyone may give it one of their own groups.
  if (struct stat old{}; stat(from.c_str(), &old) == 0 && chown(to.c_str(), old.st_uid, old.st_gid) != 0) {
    std::ignore = chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid);
  }
#endif
#ifdef __linux__
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t length = listxattr(from.c_str(), names.data(), names.size());
  for (std::size_t at = 0; std::cmp_less(at, length); at = names.find('\0', at) + 1) {
    const ssize_t size = getxattr(from.c_str(), &names[at], value.data(), value.size());
    if (size >= 0) setxattr(to.c_str(), &names[at], value.data(), static_cast<std::size_t>(size), 0);
  }
#endif
}

/// Gives each of two files the other's name in one step. Not every system can.
bool exchange_files([[maybe_unused]] const Path& a, [[maybe_unused]] const Path& b) {
#ifdef RENAME_EXCHANGE
  return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#else
  return false;
#endif
}

/// New content for one file, which waits beside it under a hidden name. It leaves nothing behind.
class Draft {
 public:
  explicit Draft(Path path) : path_(std::move(path)) {
    std::error_code error;
    target_ = end_of_links(path_, error);
    require_written(path_, error);
    draft_ = target_.parent_path() / fmt::format(".riglint-{:08x}.tmp", std::random_device{}());
    old_ = Path(draft_).replace_extension(".old");
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    if (draft_ != old_) fs::remove(draft_, ignored);
    if (!is_only_copy_) fs::remove(old_, ignored);
  }

  void write(std::string_view content) {
    std::error_code ignored;
    const fs::file_status old = fs::status(target_, ignored);
    existed_ = fs::exists(old);
    if (existed_) {
      // A rename would get round the permissions by which Perforce marks a file as not checked out.
      require_written(path_, append_whole(target_, ""));
    }
    require_written(path_, append_whole(draft_, content));
    if (!existed_) return;
    copy_attributes(target_, draft_);
    fs::permissions(draft_, old.permissions(), ignored);
  }

  /// One name for the file, by whichever links it was reached.
  [[nodiscard]] Path real_path() const {
    std::error_code error;
    Path real = fs::weakly_canonical(absolute_path(".") / target_, error);
    require_written(path_, error);
    return real;
  }

  void replace() const {
    std::error_code error;
    fs::rename(draft_, target_, error);
    require_written(path_, error);
  }

  /// Replaces the file, and keeps what was there, for `undo`. That is looked at only afterwards, so that no
  /// save can fall between the look and the replacement.
  void swap_in(const WatchedFiles& sources) {
    if (existed_ && exchange_files(draft_, target_)) {
      old_ = draft_;
    } else {
      std::error_code error;
      if (existed_) fs::copy_file(target_, old_, error);
      require_written(path_, error);
      if (existed_) copy_attributes(target_, old_);
      replace();
    }
    is_swapped_in_ = true;
    if (existed_) sources.require_unchanged(path_, old_);
  }

  /// Returns what the user must be told where that fails.
  std::string undo() {
    if (!is_swapped_in_) return "";
    std::error_code error;
    existed_ ? fs::rename(old_, target_, error) : static_cast<void>(fs::remove(target_, error));
    is_only_copy_ = existed_ && error;
    if (!is_only_copy_) return "";
    return fmt::format("; but {} could not be put back, and is now {}", path_text(path_), path_text(old_));
  }

 private:
  Path path_;
  Path target_;
  Path draft_;
  Path old_;
  bool existed_ = false;
  bool is_swapped_in_ = false;
  bool is_only_copy_ = false;  // of the old content, at `old_`
};

/// Folders that are made for some drafts. Those that end up empty go again.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders() {
    std::error_code not_empty;
    for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), not_empty);
  }

  /// A failure shows when the draft is written.
  void make(const Path& folder) {
    std::error_code ignored;
    if (!folder.has_relative_path() || fs::exists(folder, ignored)) return;
    make(folder.parent_path());
    if (fs::create_directory(folder, ignored)) made_.push_back(folder);
  }

 private:
  std::vector<Path> made_;
};

}  // namespace

WriteLock::WriteLock(const Path& file) {
  constexpr std::size_t most_name_bytes = 200;  // leaves room in the longest name that a folder may have
  constexpr std::chrono::milliseconds pause(20);
  constexpr int most_tries = 1000;  // 20 seconds, far longer than a turn takes
  const std::string name = valid_utf8(path_text(file.filename()).substr(0, most_name_bytes));
  folder_ = file.parent_path() / path_from_utf8("." + name + ".lock");
  std::error_code error;
  for (int tries = 0; !fs::create_directory(folder_, error); ++tries) {
    if (error != std::errc::file_exists) require_written(file, error);
    if (tries == most_tries || Uninterrupted::signal_is_waiting()) {
      fail(ErrorCode::unreadable, "{}: another riglint is writing it; if none is, remove {}", path_text(file),
           path_text(folder_));
    }
    std::this_thread::sleep_for(pause);
  }
}

WriteLock::~WriteLock() {
  std::error_code ignored;
  fs::remove(folder_, ignored);
}

void write_file(const Path& path, std::string_view content) {
#ifdef _WIN32
  if (ascii_lower(path_text(path)) == "nul") return;  // its /dev/null, which has no status to ask for
#endif
  std::error_code ignored;
  if (is_stream(path, fs::status(path, ignored))) return require_written(path, append_whole(path, content));
  const Uninterrupted until_the_draft_is_gone;
  Draft draft(path);
  draft.write(content);
  draft.replace();
}

std::vector<std::string> write_files(const std::map<Path, std::string>& contents,
                                     const WatchedFiles& sources) {
  const Uninterrupted until_the_drafts_are_gone;
  NewFolders folders;
  std::deque<Draft> drafts;
  std::vector<std::string> notices;
  for (const auto& [path, content] : contents) {
    std::error_code error;
    if (is_stream(path, fs::status(path, error))) {
      fail(ErrorCode::unreadable, "{}: cannot be written: not a regular file", path_text(path));
    }
    if (const std::uintmax_t names = fs::hard_link_count(path, error); !error && names > 1) {
      notices.push_back(fmt::format("{} had {}, where the old content stays", path_text(path),
                                    counted(names - 1, "other hard link")));
    }
    folders.make(path.parent_path());
    drafts.emplace_back(path).write(content);
  }
  // Without turns, two runs could both find a file unchanged, or undo each other's swap. All lock in one
  // order.
  std::set<Path> targets;
  for (const Draft& draft : drafts) targets.insert(draft.real_path());
  const std::deque<WriteLock> locks(targets.begin(), targets.end());
  sources.require_unchanged();
  if (Uninterrupted::signal_is_waiting()) fail(ErrorCode::unreadable, "interrupted, so nothing was written");
  try {
    for (Draft& draft : drafts) draft.swap_in(sources);
  } catch (const InputError& error) {
    std::string message = error.what();
    for (Draft& draft : drafts) message += draft.undo();
    throw InputError(error.code(), message);
  }
  return notices;
}

}  // namespace riglint
