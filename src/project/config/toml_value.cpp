#include "project/config/toml_value.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {

double TomlValue::number() const {
  const std::optional<double> value = node_->is_number() ? node_->value<double>() : std::nullopt;
  if (!value || !std::isfinite(*value)) fail("expected a number");
  return *value;
}

std::string TomlValue::string() const {
  if (!node_->is_string()) fail("expected text in quotes");
  return node_->as_string()->get();
}

std::size_t TomlValue::choice(const std::vector<std::string_view>& choices) const {
  const std::string word = string();
  const auto found = std::ranges::find(choices, word);
  if (found != choices.end()) return found - choices.begin();
  fail(fmt::format("\"{}\" is not one of {}{}", word,
                   join(std::vector<std::string>(choices.begin(), choices.end()), ", "),
                   did_you_mean(word, choices)));
}

std::vector<TomlValue> TomlValue::items() const {
  if (!is_array()) return {*this};
  std::vector<TomlValue> values;
  for (const toml::node& item : *node_->as_array()) values.emplace_back(item, key_);
  return values;
}

std::vector<std::string> TomlValue::strings() const {
  std::vector<std::string> values;
  for (const TomlValue& item : items()) values.push_back(item.string());
  return values;
}

const toml::table& TomlValue::table() const {
  if (!node_->is_table()) fail("expected a table");
  return *node_->as_table();
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
  const toml::node* member = table().get(key);
  if (member == nullptr) return std::nullopt;
  return TomlValue(*member, key_.empty() ? std::string(key) : fmt::format("{}.{}", key_, key));
}

TomlValue TomlValue::at(std::string_view key) const {
  std::optional<TomlValue> member = find(key);
  if (!member) fail(fmt::format("\"{}\" is missing", key));
  return std::move(*member);
}

std::vector<TomlValue> TomlValue::items_at(std::string_view key) const {
  const std::optional<TomlValue> member = find(key);
  return member ? member->items() : std::vector<TomlValue>{};
}

std::vector<std::string> TomlValue::strings_at(std::string_view key) const {
  const std::optional<TomlValue> member = find(key);
  return member ? member->strings() : std::vector<std::string>{};
}

void TomlValue::allow_only(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : table()) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    riglint::fail(ErrorCode::config, "{}:{}: unknown key \"{}\"{}{}", key.source().begin.line,
                  key.source().begin.column, key.str(), key_.empty() ? "" : " in " + key_,
                  did_you_mean(key.str(), keys));
  }
}

void TomlValue::fail(std::string_view cause) const {
  riglint::fail(ErrorCode::config, "{}:{}: {}: {}", line(), node_->source().begin.column, key_, cause);
}

}  // namespace riglint
