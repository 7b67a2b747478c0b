#include "project/config/deformer_table.hpp"

#include <algorithm>

#include "formats/native/deformers.hpp"
#include "project/config/toml_value.hpp"
#include "simulate/baked.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Writes TOML as JSON with each value on its own line, so that the native reader's errors have the right
/// one.
class LinedJson {
 public:
  explicit LinedJson(const TomlValue& table) {
    write(table, 0);
    text_ += "\n\n";  // an error names no line in a text of just one
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void write(const TomlValue& value, int depth) {
    if (depth > 10) value.fail("this is nested too deeply");
    for (; line_ < value.line(); ++line_) text_ += '\n';
    const toml::node& node = value.node();
    if (node.is_table()) {
      write_table(value, depth);
    } else if (node.is_array()) {
      text_ += '[';
      for (const TomlValue& item : value.items()) {
        write(item, depth + 1);
        text_ += ',';
      }
      text_ += ']';
    } else if (node.is_string()) {
      write_string(value.string());
    } else {
      text_ +=
          node.is_boolean() ? fmt::format("{}", node.as_boolean()->get()) : fmt::format("{}", value.number());
    }
  }

  void write_table(const TomlValue& table, int depth) {
    std::vector<std::pair<int, std::string_view>> members;
    for (const auto& [key, node] : *table.node().as_table()) {
      members.emplace_back(node.source().begin.line, key.str());
    }
    std::ranges::sort(members);
    text_ += '{';
    for (const auto& member : members) {
      write_string(member.second);
      text_ += ':';
      write(table.at(member.second), depth + 1);
      text_ += ',';
    }
    text_ += '}';
  }

  void write_string(std::string_view words) {
    text_ += '"';
    for (const char letter : words) {
      const auto code = static_cast<unsigned char>(letter);
      text_ += code < ' ' || letter == '"' || letter == '\\' ? fmt::format("\\u{:04x}", code)
                                                             : std::string{letter};
    }
    text_ += '"';
  }

  std::string text_;
  int line_ = 1;
};

/// "line 12, /landing/gain: cause", in the words of the configuration's other errors.
std::string in_toml_terms(std::string_view message) {
  constexpr std::string_view prefix = "line ";
  const std::size_t comma = message.find(", ");
  const std::size_t colon = message.find(": ");
  if (!message.starts_with(prefix) || comma > colon || colon == std::string_view::npos) {
    return " " + std::string(message);
  }
  std::string key(message.substr(comma + 2, colon - comma - 2));
  std::ranges::replace(key, '/', '.');
  return fmt::format("{}: deformer{}{}", message.substr(prefix.size(), comma - prefix.size()),
                     key.starts_with('.') ? key : "", message.substr(colon));
}

void add_deformer(JsonValue json, const native::NodeNames& names, Rig& rig) {
  native::read_deformer(json, names, rig, {"files", "keys", "interpolation"});
  rig.deformers.back().line = 0;  // it is a line of another file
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
  Rig rig{.dimensions = has_third_axis(json) ? 3 : 2, .nodes = {Node{}}};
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
  DeformerEntry entry{{table.line(), table.strings_at("files")}, LinedJson(table).text()};
  try {
    rehearse(JsonDocument(entry.json).root());
  } catch (const InputError& error) {
    throw InputError(ErrorCode::config, in_toml_terms(error.what()));
  }
  return entry;
}

DeformerTable::DeformerTable(const Config& config, const DeformerEntry& entry)
    : entry_(entry), config_name_(path_text(config.path)), document_(entry.json) {}

void DeformerTable::attach(Rig& rig) try {
  const native::NodeNames names(rig);
  for (const JsonValue name : native::nodes_named_by(document_.root())) {
    if (names.find(name.string(), name)) continue;
    unused_ = matches_nothing("node", name.string(), rig.nodes);
    return;
  }
  deformer_ = static_cast<std::uint32_t>(rig.deformers.size());
  add_deformer(document_.root(), names, rig);
} catch (const InputError& error) {
  fail(ErrorCode::config, "{}:{}", config_name_, in_toml_terms(error.what()));
}

void DeformerTable::key_clips(Rig& rig) {
  if (deformer_ == no_id) return;
  const Deformer& deformer = rig.deformers[deformer_];
  const bool has_keys = document_.root().find("keys").has_value();
  bool runs = false;
  bool keys_play = false;
  for (Clip& clip : rig.clips) {
    if (!runs_in(deformer, &clip)) continue;
    runs = true;
    if (!has_keys) continue;
    // First, so that a clip's own keys for the deformer win.
    clip.tracks.insert(clip.tracks.begin(), keyed_track(document_.root(), rig, deformer, clip));
    const std::vector<double>& times_s = clip.tracks.front().curve.times_s;
    keys_play |= times_s.size() == 1 || (times_s.back() >= clip.start_s && times_s.front() <= clip.end_s);
  }
  if (!runs && !deformer.clips.empty()) unused_ = matches_nothing("clip", deformer.clips.front(), rig.clips);
  if (runs && has_keys && !keys_play) {
    unused_ = "this deformer's keys are never played: no clip has those frames";
  }
}

}  // namespace riglint
