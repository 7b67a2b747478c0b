#include "project/config/tables.hpp"

#include <algorithm>

#include "support/glob.hpp"
#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// Those with no wildcard, composed. There is always the empty one, which comes last.
std::vector<std::string> plain_names(std::string_view path, std::string_view separators) {
  std::vector<std::string> names;
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find_first_of(separators));
    if (!name.empty() && name != "." && name.find_first_of("*?") == std::string::npos) {
      names.push_back(composed(name));
    }
    path.remove_prefix(std::min(path.size(), name.size() + 1));
  }
  names.emplace_back();
  return names;
}

}  // namespace

bool Entry::covers(std::string_view relative_path) const {
  return files.empty() || any_path_matches(files, relative_path);
}

EntryIndex::EntryIndex(std::span<const Entry> entries) {
  std::map<std::string, std::size_t> uses;
  for (const Entry& entry : entries) {
    for (const std::string& pattern : entry.files) {
      for (const std::string& name : plain_names(pattern, "/\\")) ++uses[name];
    }
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].files.empty()) by_name_[""].push_back(i);
    for (const std::string& pattern : entries[i].files) {
      const std::string rarest = std::ranges::min(plain_names(pattern, "/\\"), {},
                                                  [&](const std::string& name) { return uses[name]; });
      by_name_[rarest].push_back(i);
    }
  }
}

std::vector<std::size_t> EntryIndex::candidates(std::string_view relative_path) const {
  std::vector<std::size_t> found;
  if (by_name_.empty()) return found;
  for (const std::string& name : plain_names(relative_path, "/")) {
    const auto filed = by_name_.find(name);
    if (filed != by_name_.end()) found.insert(found.end(), filed->second.begin(), filed->second.end());
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace riglint
