// Edits change a draft of the JSON. The file then takes only the difference, as splices of its own text, so
// that its layout, its encoding and the spelling of its numbers stay.
#include "formats/gltf/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "formats/gltf/uri.hpp"
#include "support/text.hpp"

namespace riglint::gltf {
namespace {

constexpr std::array drafted_lists{"nodes",     "meshes",      "skins",  "animations",
                                   "accessors", "bufferViews", "buffers"};

/// What no edit reads is held as its text, in a binary value, so that even a copy of it is as written.
PatchJson draft_of(const JsonPatch& file, JsonValue value) {
  if (value.is_null()) return nullptr;
  if (value.is_string()) return value.string();
  if (value.is_number() && value.number() >= 0 && value.number() < 0x1p53 &&
      value.number() == std::floor(value.number())) {
    return value.count();
  }
  if (value.key() == "extras" || (!value.is_array() && !value.is_object())) {
    const std::string_view text = file.text_of(value);
    return PatchJson::binary({text.begin(), text.end()});
  }
  PatchJson json = value.is_array() ? PatchJson::array() : PatchJson::object();
  // An object that grows copies all that it holds.
  if (value.is_object()) json.get_ref<PatchJson::object_t&>().reserve(value.size());
  for (const JsonValue child : value) {
    (value.is_array() ? json.emplace_back() : json[std::string(child.key())]) = draft_of(file, child);
  }
  return json;
}

/// Splices into a file whatever a draft has that it has not.
class DraftWriter {
 public:
  explicit DraftWriter(JsonPatch& file) : file_(file) {
    const std::string_view text = file.text_of(file.root());
    const std::string_view opening = text.substr(0, text.find('"'));
    if (const std::size_t line = opening.rfind('\n'); line != std::string::npos) {
      indent_ = opening.substr(line + 1, opening.find_first_not_of(" \t", line + 1) - line - 1);
    }
  }

  void write(JsonValue old, const PatchJson& draft) {
    if (old.is_object() && draft.is_object()) return write_members(old, draft);
    if (old.is_array() && draft.is_array()) return write_items(old, draft);
    if (old.is_number() && draft.is_number() && old.number() == draft.get<double>()) return;
    if (old.is_string() && draft.is_string() && old.string() == draft.get_ref<const std::string&>()) return;
    file_.replace(old, text_of(draft, false));
  }

 private:
  void write_members(JsonValue old, const PatchJson& draft) {
    std::set<std::string_view> seen;
    // Of repeated keys the last one counts.
    for (std::size_t i = old.size(); i-- > 0;) {
      const auto found = draft.find(std::string(old[i].key()));
      if (found != draft.end()) {
        if (seen.insert(old[i].key()).second) write(old[i], *found);
      } else if (old.offset() != file_.root().offset()) {
        file_.remove(old, old[i]);
      }
    }
    for (const auto& member : draft.items()) {
      if (seen.contains(member.key())) continue;
      file_.append(old, file_.member(member.key(), text_of(member.value(), has_lines(old))));
    }
  }

  void write_items(JsonValue old, const PatchJson& draft) {
    for (std::size_t i = 0; i < old.size(); ++i) {
      i < draft.size() ? write(old[i], draft[i]) : file_.remove(old, old[i]);
    }
    const bool in_lines = draft.size() > old.size() && old.size() > 0 && has_lines(old[old.size() - 1]);
    for (std::size_t i = old.size(); i < draft.size(); ++i) file_.append(old, text_of(draft[i], in_lines));
  }

  /// Whether a line ends straight after its opening bracket.
  [[nodiscard]] bool has_lines(JsonValue value) const {
    return file_.text_of(value).find_first_of("\r\n") == 1;
  }

  /// `in_lines` puts each item on a line of its own, below `margin`.
  [[nodiscard]] std::string text_of(const PatchJson& json, bool in_lines,
                                    const std::string& margin = "\n") const {
    if (json.is_binary()) return {json.get_binary().begin(), json.get_binary().end()};
    if (!json.is_structured() || json.empty()) return json.dump();
    const std::string inner = margin + indent_;
    std::vector<std::string> items;
    for (const auto& item : json.items()) {
      std::string text = text_of(item.value(), in_lines, inner);
      items.push_back(json.is_object() ? file_.member(item.key(), text) : std::move(text));
    }
    if (!in_lines) return json.is_object() ? file_.object(items) : file_.array(items);
    return fmt::format("{}{}{}{}{}", json.is_object() ? '{' : '[', inner, join(items, "," + inner), margin,
                       json.is_object() ? '}' : ']');
  }

  JsonPatch& file_;
  std::string indent_;  // of one level
};

/// Whether data for two uses may lie in one view. Vertex attributes could only with a stride.
bool may_share_view(Patch::Use a, Patch::Use b) {
  return a == b ? a < Patch::Use::joints : std::max(a, b) <= Patch::Use::spline_keys;
}

}  // namespace

Patch::Patch(const Source& source)
    : source_(source),
      glb_(source.json ? std::nullopt : std::optional(split_glb(source.file))),
      binary_chunk_(glb_ ? glb_->binary : std::nullopt),
      text_(glb_ ? unpadded_json(*glb_) : source.file.read()),
      buffers_(source, text_.root(), binary_chunk_),
      json_(PatchJson::object()) {
  json_.get_ref<PatchJson::object_t&>().reserve(drafted_lists.size());
  for (const char* key : drafted_lists) {
    if (const std::optional<JsonValue> list = text_.root().find(key)) json_[key] = draft_of(text_, *list);
  }
  const JsonValue buffers = buffers_.root().array_or_empty("buffers");
  buffer_ = buffers.size();
  if (buffer_ == 0) return;
  const std::string_view last_uri = buffers[buffer_ - 1].string_or("uri", "");
  if (binary_chunk_ && !buffers[0].find("uri")) {
    grows_binary_chunk_ = true;
    buffer_ = 0;
    bytes_ = binary_chunk_->read();
  } else if (std::optional<std::string> content =
                 is_data_uri(last_uri) ? data_uri_content(last_uri) : std::nullopt) {
    --buffer_;
    bytes_ = std::move(*content);
  }
}

std::size_t Patch::add_floats(Use use, std::span<const double> numbers, std::size_t width) {
  constexpr int float_type = 5126;
  std::string bytes;
  for (const double number : numbers) {
    if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
      throw CannotPatch("a new value would be past what single precision can hold");
    }
    bytes += little_endian(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
  }
  PatchJson shape = {{"componentType", float_type},
                     {"count", numbers.size() / width},
                     {"type", width == 1    ? "SCALAR"
                              : width == 16 ? "MAT4"
                                            : fmt::format("VEC{}", width)}};
  if (use == Use::times) {
    shape["min"] = PatchJson::array({static_cast<float>(numbers.front())});
    shape["max"] = PatchJson::array({static_cast<float>(numbers.back())});
  }
  return add_accessor(use, std::move(bytes), shape);
}

std::size_t Patch::add_joints(std::span<const std::uint32_t> slots, std::size_t slot_bytes) {
  constexpr int byte_type = 5121;
  constexpr int short_type = 5123;
  std::string bytes;
  for (const std::uint32_t slot : slots) bytes.append(little_endian(slot), 0, slot_bytes);
  return add_accessor(Use::joints, std::move(bytes),
                      {{"componentType", slot_bytes == 1 ? byte_type : short_type},
                       {"count", slots.size() / 4},
                       {"type", "VEC4"}});
}

std::size_t Patch::add_accessor(Use use, std::string bytes, const PatchJson& shape) {
  PatchJson& views = json_["bufferViews"];
  PatchJson& accessors = json_["accessors"];
  const auto [entry, is_new] =
      accessors_.try_emplace({use, shape.dump(), std::move(bytes)}, accessors.size());
  if (!is_new) return entry->second;
  if (!last_use_ || !may_share_view(*last_use_, use)) {
    constexpr int vertex_target = 34962;
    bytes_.append((4 - bytes_.size() % 4) % 4, '\0');
    views.push_back({{"buffer", buffer_}, {"byteOffset", bytes_.size()}, {"byteLength", 0}});
    if (use >= Use::joints) views.back()["target"] = vertex_target;
  }
  last_use_ = use;
  PatchJson accessor = {{"bufferView", views.size() - 1}};
  const auto offset = views.back()["byteLength"].get<std::size_t>();
  if (offset > 0) accessor["byteOffset"] = offset;
  accessor.update(shape);
  accessors.push_back(std::move(accessor));
  const std::string& data = std::get<2>(entry->first);
  views.back()["byteLength"] = offset + data.size();
  bytes_ += data;
  return entry->second;
}

std::string Patch::finish() {
  if (!accessors_.empty()) {
    PatchJson& buffer = json_["buffers"][buffer_];
    buffer["byteLength"] = bytes_.size();
    if (!grows_binary_chunk_) buffer["uri"] = data_uri_of(bytes_);
  }
  DraftWriter(text_).write(text_.root(), json_);
  if (!glb_) return text_.bytes();
  return replace_chunks(source_.file, text_.bytes(),
                        grows_binary_chunk_ ? std::optional<std::string_view>(bytes_) : std::nullopt);
}

}  // namespace riglint::gltf
