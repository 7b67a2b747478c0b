#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace riglint {

using Path = std::filesystem::path;

/// Text is UTF-8 everywhere in riglint; these two are the only way in and out of a `Path`.
Path path_from_utf8(std::string_view text);
/// With forward slashes on every system.
std::string path_text(const Path& path);

/// Absolute, with `.` and `..` resolved and no trailing slash. Links are kept as the user named them.
Path absolute_path(const Path& path);

/// With its dot, in lower case.
std::string extension_of(const Path& path);

/// A regular file's bytes, or only its first `most`. Errors give the cause and leave the name to the caller.
std::string read_file(const Path& path, std::size_t most = std::string::npos);
std::size_t regular_file_size(const Path& path);
std::string read_range(const Path& path, std::size_t offset, std::size_t length);

/// Fails, saying how to fetch the file, where `bytes` is a Git LFS pointer left in its place.
void refuse_lfs_pointer(std::string_view bytes);

/// With each folder and file in the Unicode normal form that the disk has it in. One that is not there stays
/// as it is.
Path as_on_disk(const Path& path);

}  // namespace riglint
