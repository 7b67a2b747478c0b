// A glTF file names its buffers and images by URIs: a path with escapes, or the data itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace riglint::gltf {

/// A `%` that starts no escape is kept, and so is `+`: exporters often leave file names as they are.
std::string percent_decoded(std::string_view text);
std::string percent_encoded(std::string_view path);

bool is_data_uri(std::string_view uri);

/// The content of a data URI of any media type, or nothing where it is damaged.
std::optional<std::string> data_uri_content(std::string_view uri);

std::string data_uri_of(std::string_view content);

}  // namespace riglint::gltf
