#include "project/config/config_finder.hpp"

#include <utility>

#include "project/clips/mesh_finder.hpp"
#include "project/config/engine_finder.hpp"
#include "project/find/shown_paths.hpp"

namespace riglint {

ConfigFinder::ConfigFinder(const std::optional<Path>& named, bool disabled) {
  if (!disabled) engines_ = std::make_shared<EngineFinder>();
  if (!disabled) meshes_ = std::make_shared<MeshFinder>();
  if (named || disabled) only_ = shared(named ? load_config(*named) : Config{});
}

std::shared_ptr<const Config> ConfigFinder::shared(Config config) const {
  config.engines = engines_;
  config.meshes = meshes_;
  return std::make_shared<Config>(std::move(config));
}

std::shared_ptr<const Config> ConfigFinder::for_folder(const Path& folder) {
  if (only_) return only_;
  const Path whole = absolute_path(folder);
  if (const auto known = by_folder_.find(whole); known != by_folder_.end()) return known->second;
  std::error_code ignored;
  std::shared_ptr<const Config> config;
  if (const Path file = whole / config_file_name;
      std::filesystem::exists(std::filesystem::symlink_status(file, ignored))) {
    config = shared(load_config(from_working_folder(file)));
  } else {
    config = whole.has_relative_path() ? for_folder(whole.parent_path()) : shared({});
  }
  return by_folder_[whole] = config;
}

}  // namespace riglint
