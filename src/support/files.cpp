#include "support/files.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <fstream>
#include <random>
#include <vector>

#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/uninterrupted.hpp"
#include "support/write_files.hpp"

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
    fs::remove(draft_, ignored);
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
    if (existed_) fs::permissions(draft_, old.permissions(), ignored);
  }

  /// So that `undo` can work.
  void keep_old() const {
    std::error_code error;
    if (existed_) fs::copy_file(target_, old_, error);
    require_written(path_, error);
  }

  void replace() const {
    std::error_code error;
    fs::rename(draft_, target_, error);
    require_written(path_, error);
  }

  void undo() {
    std::error_code error;
    existed_ ? fs::rename(old_, target_, error) : static_cast<void>(fs::remove(target_, error));
    is_only_copy_ = static_cast<bool>(error);
  }

 private:
  Path path_;
  Path target_;
  Path draft_;
  Path old_;
  bool existed_ = false;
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

Path path_from_utf8(std::string_view text) {
#ifdef _WIN32
  const std::string valid = valid_utf8(text);
  return {std::u8string(valid.begin(), valid.end())};
#else
  return {std::string(text)};
#endif
}

std::string path_text(const Path& path) {
#ifdef _WIN32
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#else
  return path.generic_string();
#endif
}

Path absolute_path(const Path& path) {
  std::error_code ignored;
  const Path whole = fs::absolute(path.empty() ? "." : path, ignored).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

std::string extension_of(const Path& path) { return ascii_lower(path_text(path.extension())); }

std::size_t regular_file_size(const Path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) fail(ErrorCode::unreadable, "no such file");
  if (error) fail(ErrorCode::unreadable, "cannot be read: {}", error.message());
  // A pipe or a device could block for ever, or never end.
  if (!fs::is_regular_file(status)) fail(ErrorCode::unreadable, "not a regular file");
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) fail(ErrorCode::unreadable, "cannot be read: {}", error.message());
  return size;
}

std::string read_range(const Path& path, std::size_t offset, std::size_t length) {
  std::string bytes(length, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(length));
  if (file.eof()) fail(ErrorCode::unreadable, "cannot be read: it shrank while it was being read");
  if (!file) fail(ErrorCode::unreadable, "cannot be read: {}", last_error().message());
  return bytes;
}

std::string read_file(const Path& path, std::size_t most) {
  const std::size_t size = std::min(regular_file_size(path), most);
  capacity::require(static_cast<double>(size), capacity::file_bytes, "too large");
  return read_range(path, 0, size);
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

void write_files(const std::map<Path, std::string>& contents) {
  const Uninterrupted until_the_drafts_are_gone;
  NewFolders folders;
  std::deque<Draft> drafts;
  for (const auto& [path, content] : contents) {
    std::error_code ignored;
    if (is_stream(path, fs::status(path, ignored))) {
      fail(ErrorCode::unreadable, "{}: cannot be written: not a regular file", path_text(path));
    }
    folders.make(path.parent_path());
    drafts.emplace_back(path).write(content);
    // Even a rename can fail, as when Windows has the file open elsewhere. After the last, nothing can.
    if (drafts.size() < contents.size()) drafts.back().keep_old();
  }
  if (Uninterrupted::signal_is_waiting()) fail(ErrorCode::unreadable, "interrupted, so nothing was written");
  std::size_t replaced = 0;
  try {
    for (; replaced < drafts.size(); ++replaced) drafts[replaced].replace();
  } catch (const InputError&) {
    while (replaced-- > 0) drafts[replaced].undo();
    throw;
  }
}

void refuse_lfs_pointer(std::string_view bytes) {
  if (!bytes.starts_with("version https://git-lfs.")) return;
  fail(ErrorCode::lfs_pointer,
       "a Git LFS pointer, not the file itself; fetch it with `git lfs install && git lfs pull`, and in CI "
       "check out with LFS turned on");
}

}  // namespace riglint
