#pragma once

#include <map>
#include <memory>
#include <optional>

#include "project/config/config.hpp"

namespace riglint {

constexpr std::string_view config_file_name = "riglint.toml";

/// Gives each file the nearest `riglint.toml` above it, reading each only once. For one thread.
class ConfigFinder {
 public:
  /// With `named`, that file applies to everything. With `disabled`, none does, and no engine or mesh is
  /// looked for.
  ConfigFinder(const std::optional<Path>& named, bool disabled);

  /// Never null; lives as long as someone holds it. Throws `InputError` on a bad configuration.
  std::shared_ptr<const Config> for_folder(const Path& folder);
  std::shared_ptr<const Config> for_file(const Path& file) {
    return for_folder(absolute_path(file).parent_path());
  }

 private:
  [[nodiscard]] std::shared_ptr<const Config> shared(Config config) const;

  std::shared_ptr<EngineFinder> engines_;
  std::shared_ptr<MeshFinder> meshes_;
  std::shared_ptr<const Config> only_;
  std::map<Path, std::shared_ptr<const Config>> by_folder_;
};

}  // namespace riglint
