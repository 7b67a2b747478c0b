#include "formats/gltf/uri.hpp"

#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace riglint::gltf {
namespace {

namespace iterators = boost::archive::iterators;

/// Padding and space may stand anywhere, and the digits may be those that are meant for URLs.
std::optional<std::string> base64_decoded(std::string text) try {
  std::erase_if(text, [](char c) { return c == '=' || c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  for (char& c : text) c = c == '-' ? '+' : c == '_' ? '/' : c;
  using Bytes = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  const std::size_t size = text.size() * 6 / 8;
  // One byte more is decoded, so that the last digit is always looked at.
  text += "AA";
  std::string bytes(size + 1, '\0');
  std::copy_n(Bytes(text.c_str()), bytes.size(), bytes.begin());
  bytes.pop_back();
  return bytes;
} catch (const iterators::dataflow_exception&) {
  return std::nullopt;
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
  return base64_decoded(std::string(content));
}

std::string data_uri_of(std::string_view content) {
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return "data:application/octet-stream;base64," +
         std::string(Base64(content.data()), Base64(content.data() + content.size())) +
         std::string((3 - content.size() % 3) % 3, '=');
}

}  // namespace riglint::gltf
