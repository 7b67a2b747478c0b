#include "formats/source.hpp"

#include <algorithm>

#include "support/capacity.hpp"
#include "support/error.hpp"

namespace riglint {

std::optional<Path> Source::resolve(std::string relative) const {
  std::ranges::replace(relative, '\\', '/');
  // A colon before any slash is a URL's scheme or a Windows drive.
  if (relative.find(':') < relative.find('/') || relative.starts_with('/') ||
      relative.find('\0') != std::string::npos) {
    return std::nullopt;
  }
  return path.parent_path() / path_from_utf8(relative);
}

std::optional<std::string> Source::new_link(std::string relative, const Relink& relink) const {
  if (relative.empty() || !resolve(relative)) return std::nullopt;
  std::ranges::replace(relative, '\\', '/');
  const Path link = path_from_utf8(relative);
  const Path changed = relink(link);
  return changed.lexically_normal() == link.lexically_normal() ? std::nullopt
                                                               : std::optional(path_text(changed));
}

File Source::open_beside(const std::string& relative) const {
  const std::optional<Path> beside = resolve(relative);
  if (!beside) {
    fail(ErrorCode::unsupported,
         "\"{}\" is remote or absolute; riglint reads only local files, by paths relative to the rig",
         relative);
  }
  try {
    File named = files.open(*beside);
    capacity::require(static_cast<double>(named.size()), capacity::file_bytes, "too large");
    refuse_lfs_pointer(named.read(0, head_bytes));
    return named;
  } catch (const InputError& error) {
    fail(error.code(), "\"{}\": {}", relative, error.what());
  }
}

}  // namespace riglint
