#include "project/config/deformer_table.hpp"

#include <algorithm>
#include <memory>

#include "formats/native/deformers.hpp"
#include "project/config/toml_value.hpp"
#include "simulate/baked.hpp"
#include "support/json_builder.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Copies a table's values, with their lines, into the form that the native reader takes.
class TableCopier {
 public:
  explicit TableCopier(JsonDocument& document) : builder_(document) {}

  void copy_whole(const TomlValue& table) {
    copy(table, 0);
    builder_.finish();
  }

 private:
  void copy(const TomlValue& value, int depth) {
    if (depth > 10) value.fail("this is nested too deeply");
    for (; line_ < value.line(); ++line_) builder_.line_break(++offset_);
    const toml::node& node = value.node();
    ++offset_;
    if (node.is_table()) {
      copy_table(value, depth);
    } else if (node.is_array()) {
      builder_.open_array(offset_);
      for (const TomlValue& item : value.items()) copy(item, depth + 1);
      builder_.close();
    } else if (node.is_string()) {
      builder_.string(offset_, builder_.keep(value.string()));
    } else if (node.is_boolean()) {
      builder_.boolean(offset_, node.as_boolean()->get());
    } else {
      builder_.number(offset_, value.number());
    }
  }

  void copy_table(const TomlValue& table, int depth) {
    std::vector<std::pair<int, std::string_view>> members;  // by line; toml++ has them by key
    for (const auto& [key, node] : *table.node().as_table()) {
      members.emplace_back(node.source().begin.line, key.str());
    }
    std::ranges::sort(members);
    builder_.open_object(offset_);
    for (const auto& member : members) {
      builder_.key(builder_.keep(member.second));
      copy(table.at(member.second), depth + 1);
    }
    builder_.close();
  }

  JsonBuilder builder_;
  std::size_t offset_ = 0;
  int line_ = 1;
};

/// "12: deformer.landing.gain: cause", as the configuration's other errors read.
std::string in_toml_terms(const InputError& error, const DeformerEntry& entry) {
  const auto* located = dynamic_cast<const JsonError*>(&error);
  if (located == nullptr) return fmt::format("{}: deformer: {}", entry.line, error.what());
  std::string key = located->pointer;
  std::ranges::replace(key, '/', '.');
  return fmt::format("{}: deformer{}: {}", located->line, key, located->cause);
}

void add_deformer(JsonValue json, const native::NodeNames& names, Rig& rig) {
  native::read_deformer(json, names, rig, {"files", "keys", "interpolation"});
}

Track keyed_track(JsonValue json, const Rig& rig, const Deformer& deformer, const Clip& clip) {
  const native::ValueForm form = native::deformer_value_form(rig.parameters[deformer.amount].name);
  Curve curve = native::read_curve(json, form, clip.fps);
  if (clip.float32_times) {
    for (double& time_s : curve.times_s) time_s = static_cast<float>(time_s);
  }
  return {Property::parameter, deformer.amount, 0, std::move(curve)};
}

bool has_third_axis(JsonValue object) {
  for (const JsonValue member : object) {
    const std::string_view key = member.key();
    const bool is_vector = key == "axis" || key == "tip" || key == "offset" || key == "world";
    if (member.is_object() && has_third_axis(member)) return true;
    if (is_vector && member.is_array() && member.size() == 3) return true;
    if (is_vector && member.is_string() && member.string().ends_with('z')) return true;
  }
  return false;
}

/// Reads the table into a stand-in rig that has all that it names, so that a mistake shows at once, whichever
/// files are linted.
void rehearse(JsonValue json) {
  Rig rig{{.dimensions = has_third_axis(json) ? 3 : 2}, {Node{}}};
  for (const JsonValue name : native::nodes_named_by(json)) {
    if (std::ranges::find(rig.nodes, name.string(), &Node::name) == rig.nodes.end()) {
      rig.nodes.push_back({.name = std::string(name.string()), .parent = 0});
    }
  }
  add_deformer(json, native::NodeNames(rig), rig);
  if (json.find("keys") || json.find("interpolation")) keyed_track(json, rig, rig.deformers.back(), Clip{});
}

template <typename Named>
std::string matches_nothing(std::string_view noun, std::string_view name, const std::vector<Named>& choices) {
  return fmt::format("this deformer matches nothing: no {} \"{}\"{}", noun, name,
                     did_you_mean(name, names_of(choices)));
}

}  // namespace

DeformerEntry read_deformer_table(const TomlValue& table) {
  const auto document = std::make_shared<JsonDocument>();
  TableCopier(*document).copy_whole(table);
  DeformerEntry entry{{table.line(), table.strings_at("files")}, document};
  try {
    rehearse(document->root());
  } catch (const InputError& error) {
    throw InputError(ErrorCode::config, in_toml_terms(error, entry));
  }
  return entry;
}

DeformerTable::DeformerTable(const Config& config, const DeformerEntry& entry)
    : entry_(entry), config_name_(path_text(config.path)), values_(entry.values->root()) {}

void DeformerTable::attach(Rig& rig) try {
  const native::NodeNames names(rig);
  for (const JsonValue name : native::nodes_named_by(values_)) {
    if (names.find(name.string(), name)) continue;
    unused_ = matches_nothing("node", name.string(), rig.nodes);
    return;
  }
  deformer_ = static_cast<std::uint32_t>(rig.deformers.size());
  add_deformer(values_, names, rig);
} catch (const InputError& error) {
  fail(ErrorCode::config, "{}:{}", config_name_, in_toml_terms(error, entry_));
}

void DeformerTable::key_clips(Rig& rig) {
  if (deformer_ == no_id) return;
  const Deformer& deformer = rig.deformers[deformer_];
  const bool has_keys = values_.find("keys").has_value();
  bool runs = false;
  bool keys_play = false;
  for (Clip& clip : rig.clips) {
    if (!runs_in(deformer, &clip)) continue;
    runs = true;
    if (!has_keys) continue;
    // First, so that a clip's own keys for the deformer win.
    clip.tracks.insert(clip.tracks.begin(), keyed_track(values_, rig, deformer, clip));
    const std::vector<double>& times_s = clip.tracks.front().curve.times_s;
    keys_play |= times_s.size() == 1 || (times_s.back() >= clip.start_s && times_s.front() <= clip.end_s);
  }
  if (!runs && !deformer.clips.empty()) unused_ = matches_nothing("clip", deformer.clips.front(), rig.clips);
  if (runs && has_keys && !keys_play) {
    unused_ = "this deformer's keys are never played: no clip has those frames";
  }
}

}  // namespace riglint
