// riglint's own JSON rigs and clip files. docs/native-format.md and schemas/rig.schema.json describe them,
// and must change with this reader.
#include <algorithm>

#include "formats/json_patch.hpp"
#include "formats/native/clips.hpp"
#include "formats/native/deformers.hpp"
#include "formats/native/fields.hpp"
#include "formats/native/nodes.hpp"
#include "formats/native/shapes.hpp"
#include "formats/source.hpp"
#include "support/text.hpp"

namespace riglint {
namespace native {
namespace {

constexpr std::size_t newest_version = 1;

constexpr Choices<Contact::Kind, 2> contact_kinds{
    {{"floor", Contact::Kind::floor}, {"pinned", Contact::Kind::pinned}}};

/// A package.json may have a "riglint" key too, but neither a number there nor a rig's lists beside it.
bool recognises(const Source& source) {
  if (!source.json) return false;
  const auto version = source.json->find("riglint");
  return version && (version->is_number() || source.json->find("nodes") || source.json->find("clips"));
}

/// Checks the version first, since a newer file may well have keys that we do not know.
void check_top_level(JsonValue file) {
  const JsonValue version = file.at("riglint");
  if (version.number() > newest_version) {
    version.fail(
        fmt::format(
            "this file is in version {} of the rig format, and this riglint reads version {}; update riglint",
            version.number(), newest_version),
        ErrorCode::unsupported);
  }
  if (version.number() != newest_version) version.fail("the rig format's versions start at 1");
  expect_keys(file, {"riglint", "$schema", "dimensions", "fps", "up", "floor", "nodes", "deformers",
                     "contacts", "clips", "clip_files"});
}

bool holds_only_clips(JsonValue file) {
  constexpr std::array<std::string_view, 6> of_a_rig{"nodes",      "deformers", "contacts",
                                                     "clip_files", "up",        "floor"};
  return file.find("clips") &&
         std::ranges::none_of(of_a_rig, [&](auto key) { return file.find(key).has_value(); });
}

int read_dimensions(JsonValue file, int absent) {
  const auto json = file.find("dimensions");
  if (!json) return absent;
  if (json->number() != 2 && json->number() != 3) {
    json->fail(fmt::format("expected 2 or 3, found {}", json->number()));
  }
  return static_cast<int>(json->number());
}

void expect_dimensions_of(const Rig& rig, JsonValue clip_file) {
  const int dimensions = read_dimensions(clip_file, rig.dimensions);
  if (dimensions == rig.dimensions) return;
  clip_file.at("dimensions")
      .fail(fmt::format("these clips are {}D, and the rig is {}D", dimensions, rig.dimensions));
}

void read_listed_clip_file(const Source& source, JsonValue name, Rig& rig) {
  const std::string path = read_name(name);
  std::string text;
  try {
    text = decode_text(source.open_beside(path).read());
  } catch (const InputError& error) {
    name.fail(error.what(), error.code());
  }
  const std::size_t first_clip = rig.clips.size();
  try {
    const JsonDocument document(text);
    const JsonValue file = document.root();
    check_top_level(file);
    if (!holds_only_clips(file)) file.fail("a clip file has \"clips\", and no other part of a rig");
    expect_dimensions_of(rig, file);
    read_own_clips(file, rig);
  } catch (const InputError& error) {
    fail(error.code(), "\"{}\": {}", path, error.what());
  }
  const std::uint32_t document =
      add_document(rig, {path_text(source.resolve(path).value_or("")), {.format = "native"}});
  for (std::size_t i = first_clip; i < rig.clips.size(); ++i) {
    rig.clips[i].place.document = document;
    rig.clips[i].place.index = static_cast<std::uint32_t>(i - first_clip);
  }
}

FrameRange read_frame_range(JsonValue json) {
  if (!json.is_array() || json.size() != 2) json.fail("expected a range of frames, [first, last]");
  const FrameRange range{read_whole_frame(json[0]), read_whole_frame(json[1])};
  if (range.last < range.first) json.fail("this range of frames ends before it starts");
  return range;
}

/// No error, since the clip may yet come from --clips-from.
void notice_unknown_clip(JsonValue pattern, Rig& rig) {
  if (rig.clips.empty() || !find_clips(rig, pattern.string()).empty()) return;
  rig.notices.push_back(fmt::format("{}: no clip of this rig matches \"{}\"{}", pattern.place(),
                                    pattern.string(), did_you_mean(pattern.string(), names_of(rig.clips))));
}

void notice_unknown_clips(JsonValue deformer, Rig& rig) {
  const auto clips = deformer.find("clips");
  if (!clips) return;
  if (clips->is_string()) return notice_unknown_clip(*clips, rig);
  for (const JsonValue clip : *clips) notice_unknown_clip(clip, rig);
}

void read_contact(JsonValue json, const NodeNames& names, Rig& rig) {
  expect_keys(json, {"name", "kind", "node", "offset", "clips", "frames"});
  Contact contact{.point = {names.at(json.at("node")), point_or_origin(json, "offset", rig.dimensions)}};
  contact.name = read_name(json.find("name").value_or(json.at("node")));
  if (const auto kind = json.find("kind")) contact.kind = read_choice(*kind, contact_kinds);
  if (const auto clips = json.find("clips")) {
    for (const JsonValue clip : list_of(*clips, 1, "clip name")) {
      contact.clips.push_back(read_name(clip));
      notice_unknown_clip(clip, rig);
    }
  }
  if (const auto frames = json.find("frames")) {
    for (const JsonValue range : list_of(*frames, 1, "range")) {
      contact.frames.push_back(read_frame_range(range));
    }
  }
  rig.contacts.push_back(std::move(contact));
}

Rig read(const Source& source) {
  const JsonValue file = *source.json;
  check_top_level(file);
  if (holds_only_clips(file)) {
    fail(ErrorCode::not_a_rig,
         "this file holds only clips; lint a rig with --clips-from and this file, or list it in the rig's "
         "\"clip_files\"");
  }
  Rig rig{{.dimensions = read_dimensions(file, 2)}};
  if (const auto up = file.find("up")) rig.up = read_axis_name(*up, rig.dimensions);
  if (rig.up.z != 0) rig.front = {0, -1, 0};
  if (const auto floor = file.find("floor")) rig.floor_height = read_number(*floor);

  read_nodes(file.at("nodes"), rig);
  const NodeNames names(rig);
  read_shapes(file.at("nodes"), names, rig);
  for (const JsonValue deformer : file.array_or_empty("deformers")) read_deformer(deformer, names, rig);
  read_own_clips(file, rig);
  for (const JsonValue name : file.array_or_empty("clip_files")) read_listed_clip_file(source, name, rig);
  for (const JsonValue deformer : file.array_or_empty("deformers")) notice_unknown_clips(deformer, rig);
  for (const JsonValue contact : file.array_or_empty("contacts")) read_contact(contact, names, rig);
  return rig;
}

std::optional<std::vector<Clip>> read_clips(const Source& source, Rig& rig) {
  const JsonValue file = *source.json;
  check_top_level(file);
  if (!holds_only_clips(file)) return std::nullopt;
  expect_dimensions_of(rig, file);
  BorrowedClips borrowed = read_borrowed_clips(file, rig);
  if (borrowed.unmatched_targets.empty()) return std::move(borrowed.clips);

  const std::string targets = listed(borrowed.unmatched_targets);
  if (borrowed.clips.empty()) {
    fail(ErrorCode::malformed, "no track fits the rig, which has nothing named {}", targets);
  }
  std::string notice = fmt::format("{}: the tracks of {} match nothing in the rig, and were left out",
                                   path_text(source.path.filename()), targets);
  if (!borrowed.unmatched_clips.empty()) {
    notice += fmt::format("; that leaves nothing to check in {}", listed(borrowed.unmatched_clips));
  }
  rig.notices.push_back(std::move(notice));
  return std::move(borrowed.clips);
}

std::vector<std::string> clip_files(const Source& source) {
  std::vector<std::string> names;
  for (const JsonValue name : source.json->array_or_empty("clip_files")) names.emplace_back(name.string());
  return names;
}

std::string relinked(const Source& source, const Relink& relink) {
  JsonPatch patch(source.file.read());
  for (const JsonValue name : patch.root().array_or_empty("clip_files")) {
    if (const auto link = source.new_link(std::string(name.string()), relink)) {
      patch.replace(name, json_quoted(*link));
    }
  }
  return patch.bytes();
}

}  // namespace
}  // namespace native

extern const Editor native_editor;

extern const Format native_format{
    .name = "native",
    .title = "its own JSON rigs",
    .recognises = native::recognises,
    .read = native::read,
    .read_clips = native::read_clips,
    .links = native::clip_files,
    .relinked = native::relinked,
    .editor = &native_editor,
    .json_signs = {" clips riglint ", " riglint ",
                   " $schema clip_files clips contacts deformers dimensions floor fps nodes up ",
                   " clip_files contacts deformers shape tracks "}};

}  // namespace riglint
