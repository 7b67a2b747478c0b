#include "cli/file_list.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>

#include "support/capacity.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Unlike `read_file`, it takes a pipe, as in `--files-from <(git ls-files)`.
std::string list_bytes(const std::string& source) {
  constexpr capacity::Limit list_limit{std::uint64_t{256} << 20, "bytes in a list of files"};
  std::ifstream file;
  if (source != "-") file.open(path_from_utf8(source), std::ios::binary);
  std::istream& in = source == "-" ? std::cin : file;
  std::string bytes;
  for (char buffer[4096]; in.read(buffer, sizeof buffer).gcount() > 0;) {
    bytes.append(buffer, in.gcount());
    capacity::require(static_cast<double>(bytes.size()), list_limit, "--files-from");
  }
  if (!in.eof() || in.bad()) fail(ErrorCode::usage, "--files-from {}: the list cannot be read", source);
  return bytes;
}

}  // namespace

std::vector<std::string> read_file_list(const std::string& source) {
  std::string text = list_bytes(source);
  // PowerShell writes a byte order mark. Without one, zeros are separators and not UTF-16.
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xEF\xBB\xBF")) text = decode_text(std::move(text));
  const std::string_view separators =
      text.find('\0') != std::string::npos ? std::string_view("\0", 1) : std::string_view("\r\n");
  std::vector<std::string> names;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of(separators, at), text.size());
    if (end > at) names.push_back(text.substr(at, end - at));
  }
  return names;
}

}  // namespace riglint
