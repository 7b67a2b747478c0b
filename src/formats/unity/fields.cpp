#include "formats/unity/fields.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace riglint::unity {

std::vector<Alias> aliases_of(const Object& object) {
  std::vector<Alias> aliases{{object.copy, object.text->id}};
  for (const Copy* copy = object.copy; copy->outer != nullptr; copy = copy->outer) {
    aliases.emplace_back(copy->outer,
                         copy->outer->asset->id_of_copy(copy->instance->id, aliases.back().second));
  }
  return aliases;
}

Fields::Fields(const Object& object, std::shared_ptr<const YamlTree> tree)
    : copy_(object.copy), tree_(std::move(tree)) {
  for (const auto& [copy, id] : aliases_of(object)) {
    if (copy->changes == nullptr) continue;
    const auto found = copy->changes->modified.find(id);
    if (found == copy->changes->modified.end()) continue;
    for (const Modification& each : found->second) changes_[each.property] = {&each, copy->outer};
  }
}

const Fields::Change* Fields::change_of(std::string_view property) const {
  const auto found = changes_.find(property);
  return found == changes_.end() ? nullptr : &found->second;
}

Yaml Fields::stored(std::string_view property) const {
  constexpr std::string_view item = "Array.data[";
  Yaml value = tree_->fields();
  while (!property.empty()) {
    std::size_t end = property.find('.');
    if (property.starts_with(item)) {
      std::size_t index = 0;
      std::from_chars(property.data() + item.size(), property.data() + property.size(), index);
      value = value.item(index);
      end = property.find('.', item.size());
    } else {
      value = value[property.substr(0, end)];
    }
    property.remove_prefix(std::min(end, property.size() - 1) + 1);
  }
  return value;
}

std::string Fields::text(std::string_view property) const {
  const Change* change = change_of(property);
  return change != nullptr ? change->modification->value : stored(property).text();
}

double Fields::number(std::string_view property, double otherwise) const {
  const std::string written = text(property);
  const char* end = written.data() + written.size();
  const auto parsed = std::from_chars(written.data(), end, otherwise);
  if (written.empty() || (parsed.ec == std::errc() && parsed.ptr == end && std::isfinite(otherwise))) {
    return otherwise;
  }
  const Change* change = change_of(property);
  const Copy& file = change != nullptr ? *change->written_in : *copy_;
  fail(ErrorCode::malformed, "{}line {}: {} is \"{:.40}\", which is not a finite number",
       file.outer == nullptr ? "" : fmt::format("\"{}\": ", path_text(file.path->filename())),
       change != nullptr ? change->modification->line : stored(property).line(), property, written);
}

Vec3 Fields::vector(const std::string& property, const Vec3& otherwise) const {
  return {number(property + ".x", otherwise.x), number(property + ".y", otherwise.y),
          number(property + ".z", otherwise.z)};
}

Reference Fields::reference(std::string_view property) const {
  const Change* change = change_of(property);
  return change != nullptr ? change->modification->reference : reference_of(stored(property));
}

Alias Fields::alias(std::string_view property) const {
  const Change* change = change_of(property);
  return {change != nullptr ? change->written_in : copy_, reference(property).id};
}

std::vector<std::string> Fields::items(const std::string& property) const {
  // An item that is neither stored nor modified is null, so a size that claims more adds nothing.
  const auto stored_count = static_cast<double>(stored(property).items().size());
  const std::string size = property + ".Array.size";
  const double count = std::min(change_of(size) != nullptr ? number(size) : stored_count,
                                stored_count + static_cast<double>(changes_.size()));
  std::vector<std::string> items;
  while (static_cast<double>(items.size()) < count) {
    items.push_back(fmt::format("{}.Array.data[{}]", property, items.size()));
  }
  return items;
}

}  // namespace riglint::unity
