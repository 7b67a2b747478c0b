#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riglint {

/// A view of one TOML value whose accessors check the type, and fail with the line, the column and the key.
class TomlValue {
 public:
  TomlValue(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  [[nodiscard]] double number() const;  // finite
  [[nodiscard]] std::string string() const;
  /// One of `choices`, as its position.
  [[nodiscard]] std::size_t choice(const std::vector<std::string_view>& choices) const;
  /// The items of an array; a lone value counts as an array of one.
  [[nodiscard]] std::vector<TomlValue> items() const;
  [[nodiscard]] std::vector<std::string> strings() const;
  [[nodiscard]] bool is_array() const { return node_->is_array(); }

  [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const;
  [[nodiscard]] TomlValue at(std::string_view key) const;
  [[nodiscard]] std::vector<TomlValue> items_at(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> strings_at(std::string_view key) const;
  /// Fails on any other key, with a "did you mean".
  void allow_only(const std::vector<std::string_view>& keys) const;

  [[nodiscard]] const toml::node& node() const { return *node_; }
  [[nodiscard]] int line() const { return static_cast<int>(node_->source().begin.line); }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  [[nodiscard]] const toml::table& table() const;

  const toml::node* node_;
  std::string key_;  // dotted, from the top
};

}  // namespace riglint
