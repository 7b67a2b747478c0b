#include "formats/load.hpp"

#include <algorithm>
#include <memory>

#include "formats/editor.hpp"
#include "formats/foreign.hpp"
#include "formats/json_signs.hpp"
#include "formats/registry.hpp"
#include "formats/rig_text.hpp"
#include "rig/finish.hpp"
#include "support/capacity.hpp"
#include "support/merge_conflict.hpp"

namespace riglint {
namespace {

/// Other JSON of up to this size is parsed all the same, so that a slip in it can be pointed out.
constexpr std::size_t small_json_bytes = 256 << 10;

const Format* format_of(const Source& source) {
  const auto formats = all_formats();
  const auto found =
      std::ranges::find_if(formats, [&](const Format* format) { return format->recognises(source); });
  return found == formats.end() ? nullptr : *found;
}

/// A file's content, kept for as long as a reader looks at it.
class OpenFile {
 public:
  OpenFile(const Files& files, const Path& path, const ReadOptions& options = {})
      : source_{.files = files, .path = path, .file = files.open(path), .options = options} {
    const File& file = source_.file;
    source_.head = text_.emplace(file.read(0, head_bytes)).text();
    // A pointer in place of a texture is none of our business; one in place of JSON may well be a rig.
    if (has_model_extension(path) || extension_of(path) == ".json") refuse_lfs_pointer(source_.head);
    // Reading on only here spares us a folder's textures and videos.
    const bool is_blank = source_.head.find_first_not_of(" \t\r\n") == std::string::npos;
    if (is_blank || looks_like_json(source_.head)) source_.head = text_.emplace(file.read()).text();
    if (is_worth_parsing()) parse_json();
    format_ = format_of(source_);
    if (format_ == nullptr && is_rig_after_stray_text()) parse_json();  // for the parser's error
    if (format_ == nullptr) refuse();
    capacity::require(static_cast<double>(file.size()), capacity::file_bytes, "too large");
  }

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const RigText& text() const { return *text_; }
  [[nodiscard]] const Format& format() const { return *format_; }

 private:
  [[nodiscard]] bool is_worth_parsing() const {
    return looks_like_json(source_.head) && (source_.file.size() <= small_json_bytes ||
                                             has_model_extension(source_.path) || may_hold_rig(source_.head));
  }

  [[nodiscard]] bool is_rig_after_stray_text() const {
    const std::string_view text = source_.head;
    return !looks_like_json(text) && extension_of(source_.path) == ".json" &&
           text.find('{') < text.find('[') && is_remnant_of_rig(text);
  }

  [[noreturn]] void refuse() const {
    if (!RIGLINT_SPINE && source_.json && source_.json->find("skeleton") && source_.json->find("bones")) {
      fail(ErrorCode::unsupported, "a Spine export, but this riglint was built without the Spine reader");
    }
    if (source_.json && source_.json->find("nodes") && source_.json->find("clips")) {
      fail(ErrorCode::not_a_rig,
           "not a rig; to make it one of riglint's own, add \"riglint\": 1 at its top level");
    }
    refuse_foreign_file(source_.path, source_.head);
  }

  void parse_json() {
    try {
      const JsonValue root = text_->parse_json();
      if (root.is_object()) source_.json = root;
    } catch (const InputError& error) {
      const std::string_view text = text_->text();
      const bool is_data =
          extension_of(source_.path) == ".json" || text.starts_with('{') || starts_with_conflict_marker(text);
      const bool was_a_rig = has_model_extension(source_.path) || (is_data && is_remnant_of_rig(text));
      throw InputError(was_a_rig ? error.code() : ErrorCode::not_a_rig, error.what());
    }
  }

  std::optional<RigText> text_;
  Source source_;
  const Format* format_ = nullptr;
};

}  // namespace

RigLoader open_rig(const Files& files, const Path& path) {
  return [file = std::make_shared<const OpenFile>(files, path)](const ReadOptions& options) {
    Source source = file->source();
    source.options = options;
    Rig rig = file->format().read(source);
    file->text().add_notice(rig);
    finish_rig(rig);
    return rig;
  };
}

Rig load_rig(const Files& files, const Path& path, const ReadOptions& options) {
  return open_rig(files, path)(options);
}

EditKinds edit_kinds(FileFormat format) {
  const Editor* editor = editor_of(format);
  return editor == nullptr ? EditKinds{} : editor->kinds;
}

EditResult edit_rig_file(const Files& files, const Path& path, const Rig& rig, std::span<const Edit> edits,
                         const ReadOptions& options) {
  if (edits.empty()) return {};
  const EditKinds kinds = edit_kinds(rig.origin.format);
  for (const Edit& edit : edits) {
    if (!kinds.has(edit.kind())) {
      return EditRefusal{EditRefusal::Kind::format, "this format offers no way to " + edit.text};
    }
  }
  const OpenFile file(files, path, options);
  return editor_of(rig.origin.format)->apply(file.source(), rig, edits);
}

Rig read_rig(std::string bytes, const Path& path, const ReadOptions& options) {
  MemoryFiles files;
  files.add(path, std::move(bytes));
  return load_rig(files, path, options);
}

bool is_rig_file(const Files& files, const Path& path) try {
  const OpenFile file(files, path);
  return true;
} catch (const InputError& error) {
  return error.code() != ErrorCode::not_a_rig;
}

std::optional<std::vector<Clip>> load_clip_file(const Files& files, const Path& path, Rig& rig) {
  const OpenFile file(files, path);
  if (file.format().read_clips == nullptr) return std::nullopt;
  return file.format().read_clips(file.source(), rig);
}

std::string relink_rig_file(const Files& files, const Path& path, const Relink& relink) {
  const OpenFile file(files, path);
  return file.format().relinked == nullptr ? file.source().file.read()
                                           : file.format().relinked(file.source(), relink);
}

std::vector<Path> files_named_by(const Files& files, const Path& path) try {
  const OpenFile file(files, path);
  if (file.format().needed_files == nullptr) return {};
  std::vector<Path> paths;
  for (const std::string& name : file.format().needed_files(file.source())) {
    if (const std::optional<Path> beside = file.source().path_beside(name)) paths.push_back(*beside);
  }
  return paths;
} catch (const InputError&) {
  return {};
}

}  // namespace riglint
