// New content waits beside its file under a hidden name, and takes the file's place only once it is whole.
// The file keeps its mode, and where the system allows, its owner, group and extended attributes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/uninterrupted.hpp"
#include "support/watched_files.hpp"

namespace riglint {

/// Runs that would change one file take turns, by a hidden folder beside it: making one is atomic everywhere.
class WriteLock {
 public:
  explicit WriteLock(const Path& file);
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  ~WriteLock();

 private:
  Uninterrupted until_the_folder_is_gone_;
  Path folder_;
};

/// Links are followed, and a device or a pipe is written to. Errors name the file.
void write_file(const Path& path, std::string_view content);

/// Writes all of these regular files, or none, and none if any of `sources` has changed. Missing folders are
/// made. Returns what the user must be told.
std::vector<std::string> write_files(const std::map<Path, std::string>& contents,
                                     const WatchedFiles& sources);

}  // namespace riglint
