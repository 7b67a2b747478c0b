#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace riglint {

/// For clip and node names: the name itself, or a pattern with `*` for any text and `?` for one character.
/// Here and in paths, either may be in any Unicode normal form.
bool name_matches(std::string_view pattern, std::string_view name);
bool any_name_matches(std::span<const std::string> patterns, std::string_view name);

/// For relative paths, much as in .gitignore: `*` and `?` stop at a slash, `**` crosses folders, a pattern
/// with no slash matches at any depth, and a pattern that matches a folder matches all that is in it.
bool path_matches(std::string_view pattern, std::string_view path);
bool any_path_matches(std::span<const std::string> patterns, std::string_view path);

}  // namespace riglint
