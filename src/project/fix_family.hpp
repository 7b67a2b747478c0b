// A family is repaired in two steps. Each clip file first gets what its own keys can give, under its own
// settings. What takes the skeleton is then repaired on the mesh, with every clip file linked to it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/clips/clip_families.hpp"
#include "project/fix_file.hpp"

namespace riglint {

struct FamilyFix {
  std::vector<FileFix> files;               // one for each chosen member
  std::map<Path, std::string> new_content;  // of any member, to be written whole or not at all
};

/// In memory, from `files`. `on_fixed` is called for each chosen member, once all are final.
FamilyFix fix_family(const ClipFamily& family, const Files& files, const FixOptions& options,
                     ThreadPool& pool, const OnFixed& on_fixed = {});

}  // namespace riglint
