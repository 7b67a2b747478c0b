#include "formats/source.hpp"

#include "support/error.hpp"

namespace riglint {

std::string Source::read_beside(std::string_view relative) const {
  // A colon before any slash is a URL's scheme or a Windows drive.
  const std::size_t colon = relative.find(':');
  const bool has_scheme = colon != std::string::npos && colon < relative.find_first_of("/\\");
  if (has_scheme || relative.starts_with('/') || relative.starts_with('\\') ||
      relative.find('\0') != std::string::npos) {
    fail(ErrorCode::unsupported,
         "\"{}\" is remote or absolute; riglint reads only local files, by paths relative to the rig",
         relative);
  }
  std::string portable(relative);
  for (char& c : portable) c = c == '\\' ? '/' : c;
  const Path beside = path.parent_path() / path_from_utf8(portable);
  if (dependencies != nullptr) dependencies->push_back(beside);
  try {
    std::string content = read_file(beside);
    refuse_lfs_pointer(content);
    return content;
  } catch (const InputError& error) {
    fail(error.code(), "\"{}\": {}", relative, error.what());
  }
}

}  // namespace riglint
