// Prefabs can multiply, so what each holds is counted from the files' links before any is expanded.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/unity/asset.hpp"

namespace riglint::unity {

inline bool is_prefab_file(const Path& path) { return extension_of(path) == ".prefab"; }

/// Which prefabs hold which, less any link that would close a cycle.
class Nesting {
 public:
  struct Total {
    double objects = 1;  // a model counts as one
    bool has_players = false;
    std::map<std::string, const Path*> sources;  // by GUID: those that can be opened
  };

  Nesting(Project& project, const Asset& own);

  [[nodiscard]] const Total& of(const Path& path) const { return totals_.at(path); }

 private:
  struct Summary;

  void add(const Path& path, const Summary& summary);
  bool visit(const Path& path);

  Project& project_;
  std::vector<Path> waiting_;
  std::map<Path, Total> totals_;
};

}  // namespace riglint::unity
