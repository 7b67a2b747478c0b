#include "support/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

namespace fs = std::filesystem;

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
  // Only a regular file has a size, so one call answers for nearly all.
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > 0) return size;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) fail(ErrorCode::unreadable, "no such file");
  if (error) fail(ErrorCode::unreadable, "cannot be read: {}", error.message());
  // A pipe or a device could block for ever, or never end.
  if (!fs::is_regular_file(status)) fail(ErrorCode::unreadable, "not a regular file");
  return 0;
}

std::string read_range(const Path& path, std::size_t offset, std::size_t length) {
  std::string bytes(length, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(length));
  if (file.eof()) fail(ErrorCode::unreadable, "cannot be read: it shrank while it was being read");
  if (!file) {
    fail(ErrorCode::unreadable, "cannot be read: {}",
         std::generic_category().message(errno != 0 ? errno : EIO));
  }
  return bytes;
}

std::string read_file(const Path& path, std::size_t most) {
  const std::size_t size = std::min(regular_file_size(path), most);
  capacity::require(static_cast<double>(size), capacity::file_bytes, "too large");
  return read_range(path, 0, size);
}

void refuse_lfs_pointer(std::string_view bytes) {
  if (!bytes.starts_with("version https://git-lfs.")) return;
  fail(ErrorCode::lfs_pointer,
       "a Git LFS pointer, not the file itself; fetch it with `git lfs install && git lfs pull`, and in CI "
       "check out with LFS turned on");
}

Path as_on_disk(const Path& path) {
  if (is_ascii(path_text(path))) return path;
  Path found;
  for (Path step : path) {
    const std::string name = path_text(step);
    std::error_code error;
    if (!is_ascii(name) && !std::filesystem::exists(found / step, error)) {
      std::filesystem::directory_iterator at(found / ".", error);
      for (; at != std::filesystem::directory_iterator(); at.increment(error)) {
        if (same_name(path_text(at->path().filename()), name)) step = at->path().filename();
      }
    }
    found /= step;
  }
  return found;
}

}  // namespace riglint
