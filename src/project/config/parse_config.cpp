#include <algorithm>
#include <cmath>

#include "checks/registry.hpp"
#include "project/config/config.hpp"
#include "project/config/deformer_table.hpp"
#include "project/config/toml_value.hpp"
#include "support/error.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::vector<std::string_view> settings_keys_and(std::vector<std::string_view> keys) {
  keys.insert(keys.end(), {"select", "extend_select", "ignore", "checks", "fps", "skin", "floor", "loops",
                           "one_shots", "scenery", "sockets", "severity_by", "engine", "squash"});
  return keys;
}

std::vector<std::string> check_names(const std::vector<TomlValue>& items) {
  std::vector<std::string> names;
  for (const TomlValue& item : items) {
    names.push_back(item.string());
    if (checks_named(names.back()).empty()) item.fail(unknown_check_message(names.back()));
  }
  return names;
}

CheckSettings read_check(const TomlValue& table, const Check& check) {
  std::vector<std::string_view> keys{"severity"};
  for (const Limit& limit : check.limits) keys.push_back(limit.name);
  table.allow_only(keys);
  CheckSettings settings;
  if (const auto severity = table.find("severity")) {
    settings.severity = static_cast<Severity>(severity->choice({"note", "warning", "error"}));
  }
  for (const Limit& limit : check.limits) {
    const std::optional<TomlValue> value = table.find(limit.name);
    if (!value) continue;
    if (value->number() < 0) value->fail("a limit cannot be negative");
    settings.limits[limit.name] = value->number();
  }
  return settings;
}

void read_checks(const TomlValue& table, RigSettings& settings) {
  std::vector<std::string_view> ids;
  for (const Check* check : all_checks()) ids.push_back(check->id);
  table.allow_only(ids);
  for (const Check* check : all_checks()) {
    if (const auto member = table.find(check->id)) settings.checks[check->id] = read_check(*member, *check);
  }
}

void read_floor(const TomlValue& table, RigSettings& settings) {
  table.allow_only({"height", "up"});
  if (const auto height = table.find("height")) settings.floor_height = height->number();
  if (const auto up = table.find("up")) {
    const auto choice = static_cast<int>(up->choice({"x", "y", "z", "-x", "-y", "-z"}));
    settings.up.emplace(0.0)[choice % 3] = choice < 3 ? 1 : -1;
  }
}

std::vector<SquashSetting> read_squashes(const TomlValue& list) {
  std::vector<SquashSetting> squashes;
  for (const TomlValue& item : list.items()) {
    const std::string text = item.string();
    try {
      squashes.push_back(parse_squash(text));
    } catch (const InputError& error) {
      item.fail(error.what());
    }
    squashes.back().line = item.line();
  }
  return squashes;
}

RigSettings read_settings(const TomlValue& table) {
  RigSettings settings;
  if (const auto select = table.find("select")) settings.select = check_names(select->items());
  settings.extend_select = check_names(table.items_at("extend_select"));
  settings.ignore = check_names(table.items_at("ignore"));
  if (const auto checks = table.find("checks")) read_checks(*checks, settings);
  if (const auto engine = table.find("engine")) {
    settings.engine = static_cast<Engine>(engine->choice({engine_names.begin(), engine_names.end()}));
  }
  if (const auto fps = table.find("fps")) {
    settings.fps = fps->number();
    if (*settings.fps <= 0) fps->fail("the rate must be above 0");
  }
  if (const auto skin = table.find("skin")) settings.skin = skin->string();
  if (const auto floor = table.find("floor")) read_floor(*floor, settings);
  settings.loops = table.strings_at("loops");
  settings.one_shots = table.strings_at("one_shots");
  if (const auto scenery = table.find("scenery")) settings.scenery = scenery->strings();
  if (const auto sockets = table.find("sockets")) settings.sockets = sockets->strings();
  if (const auto by = table.find("severity_by")) {
    settings.severity_by = static_cast<SeverityBy>(by->choice({"picture", "limits"}));
  }
  if (const auto squash = table.find("squash")) settings.squashes = read_squashes(*squash);
  settings.clips_from = table.strings_at("clips_from");
  return settings;
}

Entry read_entry(const TomlValue& table) { return {table.line(), table.strings_at("files")}; }

RigEntry read_rig_entry(const TomlValue& table) {
  table.allow_only(settings_keys_and({"files", "clips_from"}));
  return {{table.line(), table.at("files").strings()}, read_settings(table)};
}

Vec3 read_vector(const TomlValue& value) {
  const std::vector<TomlValue> items = value.items();
  if (items.size() != 2 && items.size() != 3) value.fail("expected [x, y] or [x, y, z]");
  return {items[0].number(), items[1].number(), items.size() == 3 ? items[2].number() : 0};
}

FrameRange read_frame_range(const TomlValue& value) {
  const std::vector<TomlValue> ends = value.items();
  if (!value.is_array() || ends.size() != 2) {
    value.fail("expected ranges of frames, such as [[0, 10], [24, 24]]");
  }
  const auto frame = [](const TomlValue& end) {
    if (std::abs(end.number()) > 1e9 || end.number() != std::floor(end.number())) {
      end.fail("expected a whole frame number");
    }
    return static_cast<int>(end.number());
  };
  const FrameRange range{frame(ends[0]), frame(ends[1])};
  if (range.first > range.last) value.fail("the range ends before it starts");
  return range;
}

ContactEntry read_contact(const TomlValue& table) {
  table.allow_only({"files", "clips", "node", "point", "offset", "kind", "frames"});
  ContactEntry contact{read_entry(table), table.strings_at("clips"), table.at("node").string()};
  if (const auto point = table.find("point")) contact.point = read_vector(*point);
  if (const auto offset = table.find("offset")) {
    if (contact.point) offset->fail("give either point or offset, not both");
    contact.offset = read_vector(*offset);
  }
  if (const auto kind = table.find("kind")) {
    contact.kind = static_cast<Contact::Kind>(kind->choice({"floor", "pinned"}));
  }
  for (const TomlValue& range : table.items_at("frames")) contact.frames.push_back(read_frame_range(range));
  return contact;
}

LocatedName read_name(const TomlValue& value) {
  return {value.string(), fmt::format("{}:{}", value.line(), value.node().source().begin.column)};
}

MixEntry read_mix(const TomlValue& table) {
  table.allow_only({"files", "clips", "over", "from"});
  MixEntry mix{read_entry(table), {}, read_name(table.at("over"))};
  for (const TomlValue& clip : table.at("clips").items()) mix.clips.push_back(read_name(clip));
  if (mix.clips.empty()) table.at("clips").fail("name at least one clip");
  if (const auto from = table.find("from")) mix.from = read_name(*from);
  return mix;
}

Waiver read_waiver(const TomlValue& table) {
  table.allow_only({"check", "kind", "files", "nodes", "clips", "reason"});
  const auto text_at = [&](std::string_view key) { return table.find(key) ? table.at(key).string() : ""; };
  Waiver waiver{read_entry(table),         table.at("check").string(), text_at("kind"),
                table.strings_at("nodes"), table.strings_at("clips"),  text_at("reason")};
  if (find_check(waiver.check) == nullptr) table.at("check").fail(unknown_check_message(waiver.check));
  return waiver;
}

template <typename Table>
Tables<Table> read_tables(const TomlValue& top, std::string_view kind, Table (*read)(const TomlValue&),
                          std::vector<std::string>& notices) {
  std::vector<Table> tables;
  for (const TomlValue& table : top.items_at(kind)) {
    tables.push_back(read(table));
    // Removing a list's last name would widen the table without a word.
    for (const std::string_view key : {"files", "clips", "nodes"}) {
      const std::optional<TomlValue> list = table.find(key);
      if (!list || !list->items().empty()) continue;
      notices.push_back(
          fmt::format("{}: {} is an empty list, which makes this [[{}]] apply to all {}; "
                      "name some, or remove the key or the table",
                      list->line(), key, kind, key));
    }
  }
  return Tables<Table>(std::move(tables));
}

Config read_config(const TomlValue& top) {
  top.allow_only(
      settings_keys_and({"exclude", "baseline", "fail_on", "rig", "contact", "deformer", "mix", "allow"}));
  Config config{.exclude = top.strings_at("exclude"), .settings = read_settings(top)};
  if (const auto baseline = top.find("baseline")) {
    std::string name = baseline->string();
    if (name.empty()) baseline->fail("expected the name of a file");
    std::ranges::replace(name, '\\', '/');
    config.baseline = path_from_utf8(name);
  }
  if (const auto fail_on = top.find("fail_on")) {
    constexpr FailOn levels[] = {Severity::error, Severity::warning, std::nullopt};
    config.fail_on = levels[fail_on->choice({"error", "warning", "never"})];
  }
  config.rigs = read_tables(top, "rig", read_rig_entry, config.notices);
  config.contacts = read_tables(top, "contact", read_contact, config.notices);
  config.deformers = read_tables(top, "deformer", read_deformer_table, config.notices);
  config.mixes = read_tables(top, "mix", read_mix, config.notices);
  config.waivers = read_tables(top, "allow", read_waiver, config.notices);
  return config;
}

/// Just past the string that starts at `at`.
std::size_t end_of_toml_string(std::string_view text, std::size_t at) {
  const char mark = text[at];
  const std::string quotes(text.compare(at, 3, std::string(3, mark)) == 0 ? 3 : 1, mark);
  at += quotes.size();
  while (at < text.size() && text.compare(at, quotes.size(), quotes) != 0) {
    at += mark == '"' && text[at] == '\\' ? 2 : 1;
  }
  return quotes.size() == 1 ? at + 1 : text.find_first_not_of(mark, at);
}

/// toml++ limits how deeply brackets nest, but a long enough `a.b.c` overflows its stack.
void refuse_long_keys(std::string_view text) {
  constexpr int most_parts = 16;
  int parts = 1;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    parts = c == '=' || c == ',' || c == '\n' ? 1 : parts + (c == '.' ? 1 : 0);
    if (parts > most_parts) {
      fail(ErrorCode::config, "{}: a key with more than {} parts is past riglint's limit",
           std::ranges::count(text.substr(0, at), '\n') + 1, most_parts);
    }
    at = c == '#' ? text.find('\n', at) : c == '"' || c == '\'' ? end_of_toml_string(text, at) : at + 1;
  }
}

}  // namespace

Config parse_config(std::string_view text, const Path& path) {
  try {
    refuse_long_keys(text);
    const toml::table top = toml::parse(text);
    Config config = read_config({top, ""});
    config.path = path;
    config.folder = absolute_path(path).parent_path();
    if (!config.baseline.empty()) config.baseline = path.parent_path() / config.baseline;
    return config;
  } catch (const toml::parse_error& error) {
    try {
      refuse_merge_conflict(text);
    } catch (const InputError& conflict) {
      fail(ErrorCode::config, "{}: {}", path_text(path), conflict.what());
    }
    fail(ErrorCode::config, "{}:{}:{}: {}", path_text(path), error.source().begin.line,
         error.source().begin.column, error.description());
  } catch (const InputError& error) {
    fail(ErrorCode::config, "{}:{}", path_text(path), error.what());
  }
}

Config load_config(const Path& path) {
  std::string text;
  try {
    text = decode_text(read_file(path));
  } catch (const InputError& error) {
    fail(ErrorCode::config, "{}: {}", path_text(path), error.what());
  }
  return parse_config(text, path);
}

}  // namespace riglint
