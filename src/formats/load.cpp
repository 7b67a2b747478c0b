#include "formats/load.hpp"

#include <algorithm>

#include "formats/foreign.hpp"
#include "formats/registry.hpp"
#include "formats/rig_json.hpp"
#include "rig/finish.hpp"
#include "support/legacy_text.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::size_t head_bytes = 4096;

/// Whether the text opens an object, perhaps after a comment.
bool looks_like_json(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.starts_with('{') || text.starts_with("/*") ||
         (text.starts_with("//") && !text.starts_with("//Maya"));
}

bool has_key(std::string_view text, std::string_view quoted_key) {
  for (std::size_t at = text.find(quoted_key); at != std::string::npos; at = text.find(quoted_key, at + 1)) {
    const std::size_t after = text.find_first_not_of(" \t\r\n", at + quoted_key.size());
    if (after != std::string::npos && text[after] == ':') return true;
    // A report, too, can be cut off just after such a word, but there it is a value.
    if (after == std::string::npos && text.find('"') == at) return true;
  }
  return false;
}

const Format* format_of(const Source& source) {
  const auto formats = all_formats();
  const auto found =
      std::ranges::find_if(formats, [&](const Format* format) { return format->recognises(source); });
  return found == formats.end() ? nullptr : *found;
}

/// A file's content, kept for as long as a reader looks at it.
class OpenFile {
 public:
  OpenFile(std::string bytes, const Path& path)
      : bytes_(decode_unicode(std::move(bytes))), source_{path, bytes_} {
    // A pointer in place of a texture is none of our business; one in place of JSON may well be a rig.
    if (has_model_extension(path) || extension_of(path) == ".json") refuse_lfs_pointer(bytes_);
    if (looks_like_json(bytes_)) parse_json();
    format_ = format_of(source_);
    if (format_ != nullptr) return;
    if (!RIGLINT_SPINE && source_.json && source_.json->find("skeleton") && source_.json->find("bones")) {
      fail(ErrorCode::unsupported, "a Spine export, but this riglint was built without the Spine reader");
    }
    if (source_.json && source_.json->find("nodes") && source_.json->find("clips")) {
      fail(ErrorCode::not_a_rig,
           "not a rig; to make it one of riglint's own, add \"riglint\": 1 at its top level");
    }
    refuse_foreign_file(path, bytes_);
  }

  Source& source() { return source_; }
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }
  [[nodiscard]] const Format& format() const { return *format_; }

 private:
  void parse_json() {
    try {
      const JsonValue root = parse_rig_json(bytes_, document_, notices_);
      if (root.is_object()) source_.json = root;
    } catch (const InputError& error) {
      const bool was_a_rig = has_model_extension(source_.path) || has_key(bytes_, "\"riglint\"") ||
                             has_key(bytes_, "\"skeleton\"");
      const bool is_data = extension_of(source_.path) == ".json" || bytes_.starts_with('{');
      throw InputError(
          was_a_rig && (is_data || has_model_extension(source_.path)) ? error.code() : ErrorCode::not_a_rig,
          error.what());
    }
  }

  std::string bytes_;
  std::optional<JsonDocument> document_;
  std::vector<std::string> notices_;
  Source source_;
  const Format* format_ = nullptr;
};

/// Spares us reading a folder's textures and videos whole.
std::string read_if_it_may_be_a_rig(const Path& path) {
  std::string head = read_file(path, head_bytes);
  if (head.size() < head_bytes) return head;
  head = decode_unicode(std::move(head));
  const bool blank = head.find_first_not_of(" \t\r\n") == std::string::npos;
  if (!blank && !looks_like_json(head) && format_of({path, head}) == nullptr) refuse_foreign_file(path, head);
  return read_file(path);
}

}  // namespace

Rig read_rig(std::string bytes, const Path& path, const ReadOptions& options,
             std::vector<Path>* dependencies) {
  OpenFile file(std::move(bytes), path);
  file.source().options = options;
  file.source().dependencies = dependencies;
  Rig rig = file.format().read(file.source());
  rig.notices.insert(rig.notices.end(), file.notices().begin(), file.notices().end());
  finish_rig(rig);
  return rig;
}

Rig load_rig(const Path& path, const ReadOptions& options, std::vector<Path>* dependencies) {
  return read_rig(read_if_it_may_be_a_rig(path), path, options, dependencies);
}

bool is_rig_file(const Path& path) {
  try {
    const OpenFile file(read_if_it_may_be_a_rig(path), path);
    return true;
  } catch (const InputError& error) {
    return error.code() != ErrorCode::not_a_rig;
  }
}

std::optional<std::vector<Clip>> load_clip_file(const Path& path, Rig& rig) {
  OpenFile file(read_if_it_may_be_a_rig(path), path);
  if (file.format().read_clips == nullptr) return std::nullopt;
  return file.format().read_clips(file.source(), rig);
}

}  // namespace riglint
