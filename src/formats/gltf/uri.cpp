#include "formats/gltf/uri.hpp"

#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <array>
#include <charconv>
#include <cstdint>

#include "support/text.hpp"

namespace riglint::gltf {
namespace {

constexpr std::uint8_t filler = 64;
constexpr std::uint8_t invalid = 65;

constexpr std::array<std::uint8_t, 256> base64_digits = [] {
  std::array<std::uint8_t, 256> digits{};
  digits.fill(invalid);
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::uint8_t i = 0; i < 64; ++i) digits[alphabet[i]] = i;
  digits['-'] = digits['+'];
  digits['_'] = digits['/'];
  for (const char c : std::string_view("= \t\r\n")) digits[c] = filler;
  return digits;
}();

std::optional<std::string> base64_decoded(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 2, '\0');
  char* out = bytes.data();
  std::uint32_t pending = 0;
  int pending_bits = 0;
  for (const char c : text) {
    const std::uint8_t digit = base64_digits[static_cast<unsigned char>(c)];
    if (digit == invalid) return std::nullopt;
    if (digit == filler) continue;
    pending = pending << 6 | digit;
    pending_bits += 6;
    if (pending_bits < 8) continue;
    pending_bits -= 8;
    *out++ = static_cast<char>(pending >> pending_bits);
  }
  bytes.resize(out - bytes.data());
  return bytes;
}

}  // namespace

std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    unsigned char byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    out += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return out;
}

std::string percent_encoded(std::string_view path) {
  constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string uri;
  for (const char c : path) {
    uri += plain.find(c) != std::string::npos ? std::string(1, c)
                                              : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

bool is_data_uri(std::string_view uri) { return ascii_lower(uri.substr(0, 5)) == "data:"; }

std::optional<std::string> data_uri_content(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string::npos) return std::nullopt;
  const std::string_view content = uri.substr(comma + 1);
  if (!ascii_lower(uri.substr(0, comma)).ends_with(";base64")) return percent_decoded(content);
  if (content.find('%') != std::string::npos) return base64_decoded(percent_decoded(content));
  return base64_decoded(content);
}

std::string data_uri_of(std::string_view content) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return "data:application/octet-stream;base64," +
         std::string(Base64(content.data()), Base64(content.data() + content.size())) +
         std::string((3 - content.size() % 3) % 3, '=');
}

}  // namespace riglint::gltf
