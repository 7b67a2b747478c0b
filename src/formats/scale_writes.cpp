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
      while (length < text.size() && text[length] != first && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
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
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (text(at) == "var") note_node_variable(at + 1);
      const std::optional<std::size_t> object = scaled_object(at);
      const std::optional<Vec3> scale = object ? first_vector_after(at) : std::nullopt;
      if (object && scale) writes.push_back({tokens_[at].line, name_ending_at(*object), *scale});
    }
    for (ScaleWrite& write : writes) {
      if (const auto node = nodes_by_variable_.find(write.target); node != nodes_by_variable_.end())
        write.target = node->second;
    }
    return writes;
  }

 private:
  static constexpr std::size_t itself = std::string_view::npos;

  /// Empty outside the script.
  [[nodiscard]] std::string_view text(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }

  /// Where the name of the object ends, if this token starts a write to its scale.
  [[nodiscard]] std::optional<std::size_t> scaled_object(std::size_t at) const {
    const std::string_view word = text(at);
    if (tokens_[at].is_string)
      return word == "scale" && text(at - 1) == "," ? std::optional(at - 2) : std::nullopt;
    const bool is_assigned = (word == "scale" || word == "localScale" || word == "Scale") &&
                             text(at + 1) == "=" && text(at + 2) != "=" && text(at - 1) != "var" &&
                             !text(at - 1).starts_with("Vector");
    if (!is_assigned && word != "set_scale" && word != "DOScale") return std::nullopt;
    return text(at - 1) == "." ? at - 2 : itself;
  }

  [[nodiscard]] std::string name_ending_at(std::size_t at) const {
    if (text(at) == "transform" && text(at - 1) == ".") at -= 2;
    if (text(at) == ")") --at;  // get_node("Sprite")
    const std::string_view name = text(at).substr(text(at).rfind('/') + 1);
    constexpr auto own = std::to_array<std::string_view>({"self", "this", "transform", "gameObject"});
    return std::ranges::count(own, name) > 0 ? "" : std::string(name.substr(name.starts_with('%') ? 1 : 0));
  }

  /// `var sprite: Sprite2D = $Body/Sprite`.
  void note_node_variable(std::size_t name) {
    std::size_t last = name;
    bool is_node = false;
    for (;
         last + 1 < tokens_.size() && tokens_[last + 1].line == tokens_[name].line && text(last + 1) != "as";
         ++last) {
      if (text(last + 1) == "var") return;
      is_node |=
          text(last) == "$" || text(last) == "get_node" || (text(last) == "%" && text(last - 1) == "=");
    }
    if (is_node) nodes_by_variable_[std::string(text(name))] = name_ending_at(last);
  }

  /// It follows the `=`, `,` or `(` straight away.
  [[nodiscard]] std::optional<Vec3> first_vector_after(std::size_t at) const {
    at += text(at + 2) == "new" ? 3 : 2;
    if ((text(at) != "Vector2" && text(at) != "Vector3") || text(++at) != "(") return std::nullopt;
    Vec3 scale{1.0};
    for (int axis = 0; axis < 3; ++axis) {
      const double sign = text(++at) == "-" ? -1 : 1;
      const std::string_view number = text(sign < 0 ? ++at : at);
      if (std::from_chars(number.data(), number.data() + number.size(), scale[axis]).ec != std::errc()) break;
      scale[axis] *= sign;
      if (text(++at) == ")" && axis > 0) return scale;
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
