#include "formats/scale_writes.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <optional>

namespace riglint {
namespace {

/// A word, a number, the text of a string, or one other character.
struct ScriptToken {
  std::string_view text;
  int line = 0;
  bool is_string = false;
};

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}
bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

std::vector<ScriptToken> script_tokens(std::string_view text) {
  std::vector<ScriptToken> tokens;
  for (int line = 1; !text.empty();) {
    const char first = text.front();
    std::size_t length = 1;
    if (first == '#' || text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*") || text.starts_with("\"\"\"")) {
      const std::string_view close = first == '/' ? "*/" : "\"\"\"";
      length = std::min(text.find(close, close.size()), text.size()) + close.size();
    } else if (first == '"' || first == '\'') {
      while (length < text.size() && text[length] != first && text[length] != '\n') {
        length += text[length] == '\\' ? 2 : 1;
      }
      tokens.push_back({text.substr(1, length++ - 1), line, true});
    } else if (std::isspace(static_cast<unsigned char>(first)) == 0) {
      const bool is_number = starts_with_digit(text) || (first == '.' && starts_with_digit(text.substr(1)));
      while ((is_number || is_word_character(first)) && length < text.size() &&
             (is_word_character(text[length]) || (is_number && text[length] == '.'))) {
        ++length;
      }
      tokens.push_back({text.substr(0, length), line});
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

class ScaleWriteFinder {
 public:
  explicit ScaleWriteFinder(std::string_view script) : tokens_(script_tokens(script)) {}

  std::vector<ScaleWrite> find() {
    std::vector<ScaleWrite> writes;
    int last_axis_line = -1;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (text(at) == "var") {
        note_node_variable(at + 1);
      } else if (text(at + 1) == "=" && text(at + 2) != "=") {
        note_node_variable(at);
      }
      const std::optional<Site> site = site_at(at);
      if (!site) continue;
      const int line = tokens_[at].line;
      const std::string target = name_ending_at(site->object);
      std::size_t value = site->value;
      if (!site->axis) {
        // A tween may have a start and an end: as two arguments in Godot 3, and with `from` in Godot 4.
        do {
          if (const std::optional<Vec3> scale = read_vector(value)) writes.push_back({line, target, *scale});
          ++value;
        } while (tokens_[at].is_string && value < tokens_.size() &&
                 tokens_[value].line == tokens_[value - 1].line && value < at + longest_call);
      } else if (const std::optional<double> number = read_number(value); number && !is_operator(value)) {
        if (writes.empty() || writes.back().target != target || line > last_axis_line + 1 ||
            writes.back().scale[*site->axis] != 1) {
          writes.push_back({line, target});
        }
        writes.back().scale[*site->axis] = *number;
        last_axis_line = line;
      }
    }
    for (ScaleWrite& write : writes) {
      if (const auto node = nodes_by_variable_.find(write.target); node != nodes_by_variable_.end()) {
        write.target = node->second;
      }
    }
    return writes;
  }

 private:
  static constexpr std::size_t itself = std::string_view::npos;
  static constexpr std::size_t longest_call = 40;  // in tokens

  struct Site {
    std::size_t object;  // where its name ends
    std::size_t value;   // where that starts
    std::optional<int> axis;
  };

  /// Empty outside the script.
  [[nodiscard]] std::string_view text(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }

  static std::optional<int> axis_named(std::string_view name) {
    if (name == "x" || name == "X") return 0;
    return name == "y" || name == "Y" ? std::optional(1) : std::nullopt;
  }

  [[nodiscard]] bool is_operator(std::size_t at) const {
    return text(at) == "*" || text(at) == "/" || text(at) == "+" || text(at) == "-";
  }

  /// The write to a scale that this token names, if any.
  [[nodiscard]] std::optional<Site> site_at(std::size_t at) const {
    const std::string_view word = text(at);
    if (tokens_[at].is_string) {
      const std::size_t comma = text(at - 1) == "^" || text(at - 1) == "&" ? at - 2 : at - 1;
      const std::optional<int> axis = word.starts_with("scale:") ? axis_named(word.substr(6)) : std::nullopt;
      if ((word != "scale" && !axis) || text(comma) != "," || text(at + 1) != ",") return std::nullopt;
      return Site{comma - 1, at + 2, axis};
    }
    const std::size_t object = text(at - 1) == "." ? at - 2 : itself;
    if (word == "set_scale") return Site{object, at + 2};
    if (word.starts_with("DOScale")) return Site{object, at + 2, axis_named(word.substr(7))};
    if ((word != "scale" && word != "localScale" && word != "Scale") || text(at - 1) == "var" ||
        text(at - 1).starts_with("Vector")) {
      return std::nullopt;
    }
    if (text(object) == "LeanTween" && text(at + 3) == ",") return Site{at + 2, at + 4};
    const std::optional<int> axis = text(at + 1) == "." ? axis_named(text(at + 2)) : std::nullopt;
    std::size_t sign = axis ? at + 3 : at + 1;
    if (text(sign) == "*") ++sign;
    return text(sign) == "=" && text(sign + 1) != "=" ? std::optional(Site{object, sign + 1, axis})
                                                      : std::nullopt;
  }

  [[nodiscard]] std::string name_ending_at(std::size_t at) const {
    if (text(at) == "transform" && text(at - 1) == ".") at -= 2;
    if (text(at) == "parent" || text(at - 2) == "get_parent") return "..";
    if (text(at) == ")") --at;  // get_node("Sprite")
    const std::string_view name = text(at).substr(text(at).rfind('/') + 1);
    constexpr auto own = std::to_array<std::string_view>({"self", "this", "transform", "gameObject"});
    return std::ranges::count(own, name) > 0 ? "" : std::string(name.substr(name.starts_with('%') ? 1 : 0));
  }

  /// `var sprite: Sprite2D = $Body/Sprite`, or `body = transform.Find("Body");`.
  void note_node_variable(std::size_t name) {
    std::size_t last = name;
    bool is_node = false;
    int signs = 0;
    for (; last + 1 < tokens_.size() && tokens_[last + 1].line == tokens_[name].line &&
           text(last + 1) != "as" && text(last + 1) != ";";
         ++last) {
      if (text(last + 1) == "var" || (text(last + 1) == "=" && ++signs > 1)) return;
      constexpr auto finders = std::to_array<std::string_view>({"$", "get_node", "GetNode", "Find"});
      is_node |= std::ranges::count(finders, text(last)) > 0 || (text(last) == "%" && text(last - 1) == "=");
    }
    if (is_node) nodes_by_variable_[std::string(text(name))] = name_ending_at(last);
  }

  /// Moves `at` past it.
  std::optional<double> read_number(std::size_t& at) const {
    const double sign = text(at) == "-" ? -1 : 1;
    if (sign < 0) ++at;
    const std::string_view digits = text(at++);
    double number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      return std::nullopt;
    }
    return sign * number;
  }

  /// `Vector2(1, 2)`, `new Vector3(1, 2, 1)` or `new(1, 2, 1)`. Moves `at` to its last token.
  std::optional<Vec3> read_vector(std::size_t& at) const {
    if (text(at) == "new" && text(at + 1) != "(") ++at;
    if ((text(at) != "Vector2" && text(at) != "Vector3" && text(at) != "new") || text(++at) != "(") {
      return std::nullopt;
    }
    Vec3 scale{1.0};
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = read_number(++at);
      if (!number) break;
      scale[axis] = *number;
      if (text(at) == ")" && axis > 0) return scale;
      if (text(at) != ",") break;
    }
    return std::nullopt;
  }

  std::vector<ScriptToken> tokens_;
  std::map<std::string, std::string> nodes_by_variable_;
};

}  // namespace

std::vector<ScaleWrite> find_scale_writes(std::string_view script) { return ScaleWriteFinder(script).find(); }

}  // namespace riglint
