#include "formats/godot/import_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "formats/text_patch.hpp"
#include "support/error.hpp"

namespace riglint::godot {
namespace {

constexpr std::string_view import_rate_key = "animation/fps";
constexpr std::string_view import_nested_key = "_subresources";

double setting_within(const Value& value, std::string_view key, double fallback, double least, double most) {
  if (!value) return fallback;
  const double number = value.number(std::nan(""));
  if (!(number >= least && number <= most)) {
    fail(ErrorCode::malformed, "line {}: {} must be a number from {:g} to {:g}", value.line(), key, least,
         most);
  }
  return number;
}

void read_player_settings(const Value& player, ImportSettings& settings) {
  const auto number = [&](std::string_view key, double fallback, double most) {
    return setting_within(player.find(key), key, fallback, 0, most);
  };
  settings.optimises = player.find("optimizer/enabled").flag(true);
  OptimiserLimits& limits = settings.limits;
  limits.velocity_share = number("optimizer/max_velocity_error", limits.velocity_share, 1);
  limits.angular_share = number("optimizer/max_angular_error", limits.angular_share, 1);
  limits.precision = std::pow(10, -std::floor(number("optimizer/max_precision_error", 3, 30)));
  constexpr std::array track_keys{"import_tracks/position", "import_tracks/rotation", "import_tracks/scale"};
  for (std::size_t i = 0; i < track_keys.size(); ++i) {
    settings.tracks[i] = static_cast<ImportSettings::Tracks>(number(track_keys[i], 1, 2));
  }
}

void read_import_params(const std::vector<Entry>& params, ImportSettings& settings) {
  const auto read_flag = [&](std::string_view key, bool& flag) { flag = find_entry(params, key).flag(flag); };
  read_flag("animation/import", settings.imports_clips);
  read_flag("animation/trimming", settings.trims);
  read_flag("animation/remove_immutable_tracks", settings.removes_still_tracks);
  read_flag("fbx/allow_geometry_helper_nodes", settings.allows_helper_nodes);
  read_flag("nodes/use_name_suffixes", settings.reads_name_suffixes);
  settings.fps = setting_within(find_entry(params, import_rate_key), import_rate_key, settings.fps, 1, 1000);
  if (find_entry(params, "nodes/apply_root_scale").flag(true)) {
    constexpr std::string_view key = "nodes/root_scale";
    settings.root_scale = setting_within(find_entry(params, key), key, 1, 1e-9, 1e9);
  }
  const Value nested = find_entry(params, import_nested_key);
  read_player_settings(nested.find("nodes").find("PATH:" + settings.player), settings);
  for (const Entry& clip : nested.find("animations").entries()) {
    settings.loops[clip.key] = clip.value.find("settings/loop_mode").number() == 1;
  }
}

/// `value` within a map for each key, laid out as Godot writes them.
std::string within_maps(std::span<const std::string> keys, std::string value) {
  for (; !keys.empty(); keys = keys.first(keys.size() - 1)) {
    value = fmt::format("{{\n{}: {}\n}}", string_literal(keys.back()), value);
  }
  return value;
}

/// Sets what lies under these keys. A new one goes where Godot would sort it, so that its next save moves
/// nothing.
void set_within_maps(TextPatch& patch, const Value& at, std::span<const std::string> keys,
                     const std::string& value) {
  const std::vector<Entry> entries = at.entries();
  if (keys.empty() && at.written() == value + ".0") return;
  if (keys.empty() || entries.empty()) return patch.replace(at.first(), at.end(), within_maps(keys, value));
  if (const Value inner = find_entry(entries, keys.front())) {
    return set_within_maps(patch, inner, keys.subspan(1), value);
  }
  const std::string added =
      fmt::format("{}: {}", string_literal(keys.front()), within_maps(keys.subspan(1), value));
  const auto next = std::ranges::find_if(entries, [&](const Entry& each) { return each.key > keys.front(); });
  if (next != entries.end()) return patch.insert(next->first, added + ",\n");
  patch.insert(entries.back().value.end(), ",\n" + added);
}

const Section& import_params_of(const TextFile& file) {
  const Section* params = file.section("params");
  if (params == nullptr) fail(ErrorCode::malformed, "it has no [params]");
  return *params;
}

}  // namespace

std::optional<ImportSettings> default_import_settings(const Origin& origin) {
  if (origin.format == "fbx") return ImportSettings{.is_fbx = true, .trims = true};
  return origin.format == "gltf" ? std::optional(ImportSettings{}) : std::nullopt;
}

bool read_import_file(const TextFile& file, ImportSettings& settings) {
  const std::string importer = file.find("remap", "importer").string();
  if (importer == "keep" || importer == "skip") return false;
  const Section& params = import_params_of(file);
  read_import_params(params.properties, settings);
  const Value rate = params.find(import_rate_key);
  settings.place.line = rate ? rate.line() : params.line;
  const Value nested = params.find(import_nested_key);
  const Value player = nested.find("nodes").find("PATH:" + settings.player);
  settings.player_line = player ? player.line() : nested ? nested.line() : params.line;
  return true;
}

void read_import_defaults(const TextFile& project, ImportSettings& settings) {
  read_import_params(project.find("importer_defaults", "scene").entries(), settings);
}

std::string with_import_settings(std::string bytes, const std::string& player,
                                 std::span<const std::string> settings) {
  for (const std::string& setting : settings) {
    TextPatch patch(std::move(bytes));
    const TextFile file{std::string(patch.text())};
    const Section& params = import_params_of(file);
    std::string key = setting.substr(0, setting.find('='));
    const std::string value = setting.substr(key.size() + 1);
    std::vector<std::string> inner_keys;
    if (key.starts_with("optimizer/") || key.starts_with("import_tracks/")) {
      inner_keys = {"nodes", "PATH:" + player, std::exchange(key, import_nested_key)};
    }
    if (const Value old = params.find(key)) {
      set_within_maps(patch, old, inner_keys, value);
    } else {
      patch.insert(params.end, fmt::format("\n{}={}", key, within_maps(inner_keys, value)));
    }
    bytes = patch.bytes();
  }
  return bytes;
}

}  // namespace riglint::godot
