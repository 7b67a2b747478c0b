#include "formats/load.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

#include "formats/editor.hpp"
#include "formats/foreign.hpp"
#include "formats/json_signs.hpp"
#include "formats/registry.hpp"
#include "formats/rig_text.hpp"
#include "formats/scenes.hpp"
#include "rig/finish.hpp"
#include "support/capacity.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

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
    if (has_rig_extension(path) || extension_of(path) == ".json") refuse_lfs_pointer(source_.head);
    // Reading on only here spares us a folder's textures and videos.
    const bool is_blank = source_.head.find_first_not_of(" \t\r\n") == std::string::npos;
    if (is_blank || looks_like_json(source_.head)) source_.head = text_.emplace(file.read()).text();
    if (is_worth_parsing()) parse_json();
    format_ = format_of(source_);
    if (format_ == nullptr && is_rig_after_stray_text()) parse_json();  // for the parser's error
    if (format_ == nullptr) refuse();
    capacity::require(static_cast<double>(file.size()), capacity::file_bytes, "too large");
  }

  [[nodiscard]] Rig read(const ReadOptions& options, std::vector<Path> loaded_by = {}) const {
    Source source = source_;
    source.options = options;
    source.loaded_by = std::move(loaded_by);
    Rig rig = format_->read(source);
    rig.documents.front().path = path_text(source.path);
    rig.documents.front().origin.format = format_->name;
    text_->add_notice(rig);
    finish_rig(rig);
    return rig;
  }

  [[nodiscard]] const Source& source() const { return source_; }

  [[nodiscard]] const Format& format() const { return *format_; }

 private:
  [[nodiscard]] bool is_worth_parsing() const {
    return looks_like_json(source_.head) && (source_.file.size() <= small_json_bytes ||
                                             has_rig_extension(source_.path) || may_hold_rig(source_.head));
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
      const bool was_a_rig = has_rig_extension(source_.path) || (is_data && is_remnant_of_rig(text));
      throw InputError(was_a_rig ? error.code() : ErrorCode::not_a_rig, error.what());
    }
  }

  std::optional<RigText> text_;
  Source source_;
  const Format* format_ = nullptr;
};

std::vector<Path> links_of_file(const Files& files, const Path& path) try {
  const OpenFile file(files, path);
  if (file.format().links == nullptr) return {};
  std::vector<Path> paths;
  for (const std::string& name : file.format().links(file.source())) {
    if (const std::optional<Path> beside = file.source().resolve(name)) paths.push_back(*beside);
  }
  return paths;
} catch (const InputError&) {
  return {};
}

}  // namespace

RigLoader open_rig(const Files& files, const Path& path) {
  return [file = std::make_shared<const OpenFile>(files, path)](const ReadOptions& options) {
    return file->read(options);
  };
}

Rig Source::load(const Path& file_to_load) const {
  std::vector<Path> waiting = loaded_by;
  waiting.push_back(path);
  capacity::require(static_cast<double>(waiting.size()), capacity::nested_files, path_text(file_to_load));
  const auto again = std::ranges::find(waiting, absolute_path(file_to_load), absolute_path);
  if (again != waiting.end()) {
    std::vector<std::string> cycle;
    std::transform(again, waiting.end(), std::back_inserter(cycle), path_text);
    fail(ErrorCode::malformed, "{0} would hold itself: {1} → {0}", cycle.front(), join(cycle, " → "));
  }
  try {
    return OpenFile(files, file_to_load).read({.extent = options.extent}, std::move(waiting));
  } catch (const InputError& error) {
    // Whatever that file is, this one is a rig, and must not be passed over.
    fail(error.code() == ErrorCode::not_a_rig ? ErrorCode::malformed : error.code(), "\"{}\": {}",
         path_text(file_to_load), error.what());
  }
}

Rig load_rig(const Files& files, const Path& path, const ReadOptions& options) {
  return open_rig(files, path)(options);
}

EditKinds edit_kinds(const Origin& origin) {
  if (!origin.why_read_only.empty()) {
    EditKinds none;
    none.why_none = origin.why_read_only;
    return none;
  }
  const auto format = std::ranges::find(all_formats(), origin.format, &Format::name);
  return format == all_formats().end() || (*format)->editor == nullptr ? EditKinds{}
                                                                       : (*format)->editor->kinds;
}

EditResult edit_rig_file(const Files& files, const Path& path, const Rig& rig, std::span<const Edit> edits,
                         const ReadOptions& options) {
  if (edits.empty()) return {};
  const OpenFile file(files, path, options);
  const Editor* editor = file.format().editor;
  if (const std::string_view why = rig.origin().why_read_only; !why.empty()) {
    return EditRefusal{EditRefusal::Kind::format,
                       fmt::format("the edit belongs in {}: {}", path_text(path), why)};
  }
  if (editor == nullptr) {
    return EditRefusal{
        EditRefusal::Kind::format,
        fmt::format("the edit belongs in {}, and {} is not rewritten", path_text(path), file.format().title)};
  }
  for (const Edit& edit : edits) {
    if (!editor->kinds.has(edit.kind())) {
      return EditRefusal{EditRefusal::Kind::format,
                         fmt::format("{} offers no way to {}", path_text(path), edit.text)};
    }
  }
  return editor->apply(file.source(), rig, edits);
}

bool is_rig_file(const Files& files, const Path& path) try {
  const OpenFile file(files, path);
  return true;
} catch (const InputError& error) {
  return error.code() != ErrorCode::not_a_rig;
}

std::optional<ClipsOnly> load_clip_file(const Files& files, const Path& path, Rig& rig) {
  const OpenFile file(files, path);
  if (file.format().read_clips == nullptr) return std::nullopt;
  std::optional<std::vector<Clip>> clips = file.format().read_clips(file.source(), rig);
  return clips ? std::optional(ClipsOnly{std::move(*clips), {.format = file.format().name}}) : std::nullopt;
}

std::string relink_rig_file(const Files& files, const Path& path, const Relink& relink) {
  const OpenFile file(files, path);
  return file.format().relinked == nullptr ? file.source().file.read()
                                           : file.format().relinked(file.source(), relink);
}

std::vector<Path> files_named_by(const Files& files, const Path& path) {
  if (!is_scene_file(path) && !is_scene_part(path)) return links_of_file(files, path);
  // Many scenes come to each of these. Its reader may leave out clips that only the UI plays.
  struct Links {
    std::vector<Path> paths;
  };
  const Path whole = absolute_path(path);
  const auto find = [&] {
    Links links{links_of_file(files, whole)};
    std::ranges::copy(survey_of(files, whole).clip_links, std::back_inserter(links.paths));
    return links;
  };
  return files.memo().get<Links>(path_text(whole), find).paths;
}

}  // namespace riglint
