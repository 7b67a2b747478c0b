#include "fuzz/mutate.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <string_view>
#include <vector>

namespace riglint::fuzz {
namespace {

constexpr std::string_view edge_numbers =
    "0 1 -1 2 3 4 0.5 -0.5 0.001 90 180 255 256 65535 65536 1e6 2147483647 2147483648 4294967295 "
    "1e9 -1e9 1e15 1e19 -1e19 3e38 -3e38 1e39 1e154 1.7e308 -1.7e308 1e-12 1e-38 1e-45 1e-160 5e-324 -0.0 "
    "9223372036854775807 -9223372036854775808";

/// Views into the text.
struct Tokens {
  std::vector<std::string_view> numbers;
  std::vector<std::string_view> strings;
  std::vector<std::string_view> brackets;
};

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  std::vector<std::size_t> open;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    const char c = text[at];
    if (c == '"') {
      end = std::min(text.find('"', end), text.size() - 1) + 1;
      tokens.strings.push_back(text.substr(at, end - at));
    } else if (c == '-' || (c >= '0' && c <= '9')) {
      end = std::min(text.find_first_not_of("0123456789.eE+-", at), text.size());
      tokens.numbers.push_back(text.substr(at, end - at));
    } else if (c == '[' || c == '{') {
      open.push_back(at);
    } else if ((c == ']' || c == '}') && !open.empty()) {
      tokens.brackets.push_back(text.substr(open.back(), end - open.back()));
      open.pop_back();
    }
  }
  return tokens;
}

std::string mutate_text(const std::string& text, std::minstd_rand& random) {
  static const Tokens edges = tokens_of(edge_numbers);
  const Tokens tokens = tokens_of(text);
  if (tokens.numbers.empty() || tokens.strings.empty() || tokens.brackets.empty()) return text;
  const auto any = [&](const auto& choices) { return std::string_view(choices[random() % choices.size()]); };
  const auto with = [&](std::string_view old, std::string_view fresh) {
    return std::string(text).replace(old.data() - text.data(), old.size(), fresh);
  };
  const std::string_view value = any(tokens.brackets);
  switch (random() % 10) {
    case 0: return with(any(tokens.numbers), any(tokens.numbers));
    case 1:
    case 2: return with(any(tokens.strings), any(tokens.strings));
    case 3: return with(value, any(tokens.brackets));
    case 4: return with(value, std::string{value.front(), value.back()});
    case 5: return with(value, std::string(value).append(",").append(value));
    default: return with(any(tokens.numbers), any(edges.numbers));
  }
}

}  // namespace

std::string mutate_values(std::string bytes, unsigned seed) {
  constexpr std::size_t file_length_at = 8;
  constexpr std::size_t json_length_at = 12;
  constexpr std::size_t json_at = 20;
  std::minstd_rand random(seed);
  if (!bytes.starts_with("glTF") || bytes.size() < json_at) return mutate_text(bytes, random);

  std::uint32_t old_length = 0;
  std::memcpy(&old_length, &bytes[json_length_at], sizeof old_length);
  std::string json = mutate_text(bytes.substr(json_at, old_length), random);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  bytes.replace(json_at, old_length, json);
  const auto put = [&](std::size_t at, std::size_t size) {
    const auto length = static_cast<std::uint32_t>(size);
    std::memcpy(&bytes[at], &length, sizeof length);
  };
  put(json_length_at, json.size());
  put(file_length_at, bytes.size());
  return bytes;
}

}  // namespace riglint::fuzz
