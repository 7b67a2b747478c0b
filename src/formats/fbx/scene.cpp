#include "formats/fbx/scene.hpp"

#include <algorithm>

#include "formats/fbx/ascii.hpp"
#include "support/text.hpp"

namespace riglint::fbx {
namespace {

/// Binary files write "Name\0\1Class", and text files "Class::Name".
std::string display_name(const Record& record, std::string_view whole) {
  const std::size_t end = whole.find(std::string_view("\0\1", 2));
  if (end != std::string::npos) return decode_name(whole.substr(0, end));
  const std::size_t colons = whole.find("::");
  return plain_text(record, colons == std::string::npos ? whole : whole.substr(colons + 2));
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  for (const std::string_view list : {"Properties70", "Properties60"}) {
    for (const Record& property : owner[list].children) by_name_.emplace_back(property.text(), &property);
  }
  // Of two with one name, the later comes last and counts.
  std::ranges::sort(by_name_);
}

const Record* Properties::own(std::string_view name) const {
  const auto after = std::ranges::upper_bound(by_name_, name, {}, [](const auto& p) { return p.first; });
  return after == by_name_.begin() || std::prev(after)->first != name ? nullptr : std::prev(after)->second;
}

std::optional<Value> Properties::value(std::string_view name, std::size_t component) const {
  const Record* property = own(name);
  if (property == nullptr) return defaults_ == nullptr ? std::nullopt : defaults_->value(name, component);
  // The values follow a name, a type, from version 7000 a label, and flags.
  return property->value((property->name == "P" ? 4 : 3) + component);
}

std::optional<double> Properties::number(std::string_view name, std::size_t component) const {
  const std::optional<Value> found = value(name, component);
  if (found && found->is_number()) return found->real;
  if (!found || found->kind != Value::Kind::character) return std::nullopt;
  return found->integer == 0 || found->integer == 'F' || found->integer == 'N' ? 0 : 1;
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
  const std::optional<Value> found = value(name);
  if (found && found->is_number()) return found->integer;
  const std::optional<double> flag = number(name);
  return flag ? static_cast<std::int64_t>(*flag) : fallback;
}

Vec3 Properties::vector(std::string_view name, double fallback) const {
  return {number(name, 0).value_or(fallback), number(name, 1).value_or(fallback),
          number(name, 2).value_or(fallback)};
}

std::string_view Properties::text(std::string_view name) const { return value(name).value_or(Value{}).text; }

std::vector<const Object*> Object::sources(std::string_view of_type, std::string_view of_subtype) const {
  std::vector<const Object*> found;
  for (const Link& link : inputs) {
    if (link.property.empty() && link.source->type == of_type &&
        (of_subtype.empty() || link.source->subtype == of_subtype)) {
      found.push_back(link.source);
    }
  }
  return found;
}

Scene::Scene(const Document& document) : document_(document) {
  for (const Record& type : root()["Definitions"].children) {
    if (type.name == "ObjectType") templates_.try_emplace(type.text(), type["PropertyTemplate"]);
  }
  const Record& settings = root()["GlobalSettings"];
  settings_ = Properties(settings.exists() ? settings : root()["Objects"]["GlobalSettings"]);
  read_objects();
  // Text has no mark at its end, so a file cut between two sections shows only in what it lacks.
  for (const std::string_view section : {"Objects", "Connections"}) {
    if (root()[section].exists() || (section == "Connections" && objects_.size() < 2)) continue;
    fail(ErrorCode::malformed, "the file is truncated or damaged: it has no {} section", section);
  }
  read_links();
}

void Scene::read_objects() {
  const std::vector<Record>& records = root()["Objects"].children;
  for (const Record& record : records) {
    const std::optional<Value> id = record.value();
    if (!id) continue;
    const bool is_numbered = id->is_number();
    if (is_numbered) by_number_.try_emplace(id->integer, objects_.size());
    if (!is_numbered) by_name_.try_emplace(id->text, objects_.size());
    const auto defaults = templates_.find(record.name);
    objects_.push_back(
        {.record = &record,
         .name = display_name(record, record.text(is_numbered ? 1 : 0)),
         .type = record.name,
         .subtype = record.text(is_numbered ? 2 : 1),
         .properties = Properties(record, defaults == templates_.end() ? nullptr : &defaults->second)});
  }
}

void Scene::read_links() {
  for (const Record& record : root()["Connections"].children) {
    ValueReader values = record.values();
    const std::string_view kind = values.next().value_or(Value{}).text;
    const std::optional<std::size_t> source = index_of(values.next());
    const std::optional<std::size_t> destination = index_of(values.next());
    if ((kind != "OO" && kind != "OP") || !source || !destination) continue;
    const Link link{&objects_[*source], kind == "OP" ? values.next().value_or(Value{}).text : "",
                    &objects_[*destination], &record};
    objects_[*source].outputs.push_back(link);
    objects_[*destination].inputs.push_back(link);
  }
}

std::optional<std::size_t> Scene::index_of(const std::optional<Value>& id) const {
  const auto look_up = [](const auto& map, const auto& key) {
    const auto found = map.find(key);
    return found == map.end() ? std::nullopt : std::optional(found->second);
  };
  if (!id) return std::nullopt;
  return id->is_number() ? look_up(by_number_, id->integer) : look_up(by_name_, id->text);
}

double Scene::ticks_per_second() const {
  const Record& header = root()["FBXHeaderExtension"];
  const bool is_new_clock = header["FBXHeaderVersion"].integer().value_or(0) >= 1004 &&
                            header["OtherFlags"]["TCDefinition"].integer().value_or(127) != 127;
  return is_new_clock ? 141'120'000 : 46'186'158'000;
}

const Object* Scene::find(const std::optional<Value>& id) const {
  const std::optional<std::size_t> index = index_of(id);
  return index ? &objects_[*index] : nullptr;
}

const Object* parent_of(const Object& model) {
  const auto link = std::ranges::find_if(
      model.outputs, [](const Link& l) { return l.property.empty() && l.destination->type == "Model"; });
  return link == model.outputs.end() ? nullptr : link->destination;
}

std::size_t component_driven_by(const Link& link) {
  // Version 7000 leaves out the "d|".
  const std::string_view axis = link.property.substr(link.property.starts_with("d|") ? 2 : 0);
  return axis == "Y" ? 1 : axis == "Z" ? 2 : 0;
}

std::string plain_text(const Record& record, std::string_view text) {
  // Older exporters wrote names in the system's code page.
  return record.container->is_binary ? decode_name(text) : unescape_ascii(text);
}

}  // namespace riglint::fbx
