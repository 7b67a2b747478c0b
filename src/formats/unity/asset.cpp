#include "formats/unity/asset.hpp"

#include <charconv>
#include <limits>

#include "support/text.hpp"

namespace riglint::unity {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// The word that follows `key` in a flow map, which may break across lines.
std::string_view word_after(std::string_view map, std::string_view key) {
  const std::size_t at = map.find(key);
  const std::size_t first = at == nowhere ? nowhere : map.find_first_not_of(" \r\n", at + key.size());
  return first == nowhere ? "" : map.substr(first, map.find_first_of(", \r\n", first) - first);
}

}  // namespace

Reference peek_reference(const ObjectText& object, std::string_view key, std::string_view old_key) {
  const std::string_view body = object.body;
  for (std::size_t at = body.find(key); at != nowhere; at = body.find(key, at + 1)) {
    const std::string_view rest = body.substr(at + key.size());
    if (at == 0 || body[at - 1] != ' ' || !rest.starts_with(": {")) continue;
    const std::string_view map = rest.substr(0, rest.find('}'));
    const std::string_view id = word_after(map, "fileID:");
    Reference reference{.guid = ascii_lower(word_after(map, "guid:"))};
    std::from_chars(id.data(), id.data() + id.size(), reference.id);
    return reference;
  }
  return old_key.empty() ? Reference{} : peek_reference(object, old_key);
}

Reference source_of(const ObjectText& instance) {
  if (instance.class_id != class_id::prefab_instance || instance.is_stripped) return {};
  return peek_reference(instance, "m_SourcePrefab", "m_ParentPrefab");
}

bool assigns_clips(const ObjectText& instance) {
  constexpr std::string_view key = "propertyPath:";
  const std::string_view body = instance.body;
  for (std::size_t at = body.find(key); at != nowhere; at = body.find(key, at + 1)) {
    const std::string_view property = word_after(body.substr(at), key);
    // One with an index may be in quotes.
    if (property == "m_Controller" || property == "m_Animation" || property.find("m_Animations.") <= 1) {
      return true;
    }
  }
  return false;
}

void Asset::link() {
  by_id_.reserve(objects_.size());
  for (const ObjectText& object : objects_) {
    // A second object with one id could make the hierarchy a cycle.
    if (object.id == 0 || !by_id_.emplace(object.id, &object).second) continue;
    if (object.is_stripped) {
      stripped_.try_emplace(
          {peek_reference(object, "m_PrefabInstance", "m_PrefabInternal").id,
           peek_reference(object, "m_CorrespondingSourceObject", "m_PrefabParentObject").id},
          object.id);
    } else if (is_transform(object.class_id)) {
      attached_[peek_reference(object, "m_Father").id].push_back(&object);
    } else if (source_of(object)) {
      attached_[peek_reference(object, "m_TransformParent").id].push_back(&object);
    } else if (object.class_id != class_id::game_object) {
      if (const FileId owner = peek_reference(object, "m_GameObject").id) attached_[owner].push_back(&object);
    }
  }
}

const ObjectText* Asset::find(FileId id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

std::span<const ObjectText* const> Asset::attached_to(FileId id) const {
  const auto found = attached_.find(id);
  if (found == attached_.end()) return {};
  return found->second;
}

FileId Asset::id_of_copy(FileId instance, FileId id_in_source) const {
  const auto found = stripped_.find({instance, id_in_source});
  if (found != stripped_.end()) return found->second;
  const FileId id = (instance ^ id_in_source) & std::numeric_limits<FileId>::max();
  return by_id_.contains(id) ? 0 : id;
}

}  // namespace riglint::unity
