#include "formats/godot/resources.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

namespace riglint::godot {
namespace {

/// Godot 3 writes ids as numbers.
std::string id_text(const Value& id) { return id.string(id.written()); }

const Section* section_named(const std::map<std::string, const Section*>& by_id, const Value& reference) {
  const std::vector<Value> arguments = reference.items();
  const auto found = arguments.empty() ? by_id.end() : by_id.find(id_text(arguments.front()));
  return found == by_id.end() ? nullptr : found->second;
}

Project read_project(const Files& files, const Path& folder) {
  Project project{folder};
  try {
    const TextFile text(read_text(files.open(folder / "project.godot")));
    if (text.find("", "config_version").number(5) < 5) project.gravity_2d_px = 98;
    project.gravity_2d_px = text.find("physics", "2d/default_gravity").number(project.gravity_2d_px);
    project.gravity_3d_m = text.find("physics", "3d/default_gravity").number(project.gravity_3d_m);
    const auto is_zero = [&](std::string_view key) {
      const std::vector<double> direction = text.find("physics", key).numbers();
      return !direction.empty() && std::ranges::all_of(direction, [](double d) { return d == 0; });
    };
    if (is_zero("2d/default_gravity_vector")) project.gravity_2d_px = 0;
    if (is_zero("3d/default_gravity_vector")) project.gravity_3d_m = 0;
  } catch (const InputError& error) {
    project.damage = error.what();
  }
  return project;
}

/// From the start of a text resource, or of an `.import`. Empty where it states none.
std::string uid_in(const Files& files, const Path& path) try {
  const std::string head = files.open(path).read(0, 512);
  // In a resource only the header counts, since the lines below it hold the uids of other files.
  const std::size_t end = is_text_resource(path) ? head.find(']') : std::string::npos;
  const std::size_t first = head.find("\"uid://");
  return first >= end ? "" : head.substr(first + 1, head.find('"', first + 1) - first - 1);
} catch (const InputError&) {
  return "";
}

using UidIndex = std::map<std::string, Path>;

UidIndex index_uids(const Files& files, const Path& folder) {
  UidIndex index;
  const auto is_seen_by_godot = [&](const Path& subfolder) {
    return !path_text(subfolder.filename()).starts_with('.') && !files.has(subfolder / ".gdignore");
  };
  for (Path& path : files_under(files, folder, is_seen_by_godot)) {
    const bool is_import = extension_of(path) == ".import";
    if (!is_import && !is_text_resource(path)) continue;
    std::string uid = uid_in(files, path);
    if (is_import) path.replace_extension();
    if (!uid.empty() && files.has(path)) index.try_emplace(std::move(uid), std::move(path));
  }
  return index;
}

/// The project is searched only where the path does not lead to the file that has this uid.
Path corrected_by_uid(const Files& files, const Path& project, Path path, const std::string& uid) {
  struct Uid {
    std::string text;
  };
  const Path holder = is_text_resource(path) ? path : import_file_of(path);
  if (files.has(path)) {
    const Uid& stated = files.memo().get<Uid>(path_text(holder), [&] { return Uid{uid_in(files, holder)}; });
    if (stated.text.empty() || stated.text == uid) return path;
  }
  const auto& index =
      files.memo().get<UidIndex>(path_text(project), [&] { return index_uids(files, project); });
  const auto found = index.find(uid);
  return found == index.end() ? path : found->second;
}

/// The same place, named in the way that `like` is.
Path named_like(const Path& like, const Path& absolute) {
  const Path from_folder = absolute.lexically_relative(absolute_path(like).parent_path());
  return (like.parent_path() / from_folder).lexically_normal();
}

/// A merge that is not finished must not pass for a scene with fewer clips. Other damage is left to the
/// caller.
void refuse_conflict_in(const Files& files, const Path& path) try {
  refuse_merge_conflict(files.open(path).read());
} catch (const InputError& error) {
  if (error.code() == ErrorCode::malformed) fail(error.code(), "{}: {}", path_text(path), error.what());
}

}  // namespace

ResourceFile::ResourceFile(Path opened_as, std::string decoded)
    : path(std::move(opened_as)), text(std::move(decoded)) {
  const std::vector<Section>& sections = text.sections();
  if (sections.empty() || (sections[0].tag != "gd_scene" && sections[0].tag != "gd_resource")) {
    fail(ErrorCode::malformed, "line 1: it does not start as a Godot scene or resource does");
  }
  const double format = sections[0].attribute("format").number(3);
  if (format < 2 || format > 4) {
    fail(ErrorCode::unsupported, "line {}: format={}; riglint reads 2 (Godot 3), and 3 and 4 (Godot 4)",
         sections[0].line, format);
  }
  is_godot3 = format == 2;
  for (const Section& section : sections) {
    if (section.tag == "ext_resource") external[id_text(section.attribute("id"))] = &section;
    if (section.tag == "sub_resource") internal[id_text(section.attribute("id"))] = &section;
    if (section.tag == "node") nodes.push_back(&section);
  }
  const bool is_scene = sections[0].tag == "gd_scene";
  if (is_scene ? nodes.empty() : text.section("resource") == nullptr) {
    fail(ErrorCode::malformed, "line {}: it ends with no [{}] section; it may have been cut short",
         sections.back().line, is_scene ? "node" : "resource");
  }
}

const Section* ResourceFile::link_of(const Value& reference) const {
  return reference.call_name() == "ExtResource" ? section_named(external, reference) : nullptr;
}

std::string FileSection::type() const {
  if (section == nullptr) return "";
  return (section->tag == "resource" ? file->text.sections().front() : *section).attribute("type").string();
}

const Project& project_of(const Files& files, const Path& file) {
  const Path folder = absolute_path(file).parent_path();
  return files.memo().get<Project>(path_text(folder), [&] {
    if (files.has(folder / "project.godot")) return read_project(files, folder);
    return folder == folder.parent_path() ? Project{} : project_of(files, folder);
  });
}

Path linked_path(const Files& files, const Path& from, const Section& link) {
  std::string written = link.attribute("path").string();
  std::string uid = link.attribute("uid").string();
  if (written.starts_with("uid://")) uid = std::exchange(written, "res://" + written.substr(6));
  const std::optional<Path>& project = project_of(files, from).folder;
  Path folder = absolute_path(from).parent_path();
  if (written.starts_with("res://")) {
    if (!project) fail(ErrorCode::unreadable, "no folder above the scene has a project.godot");
    folder = *project;
    written.erase(0, written.find_first_not_of('/', 6));
  }
  if (written.empty() || written.find(':') < written.find('/') || written.starts_with('/') ||
      written.find('\0') != std::string::npos) {
    fail(ErrorCode::unsupported, "riglint follows only res:// and relative paths");
  }
  Path path = absolute_path(folder / path_from_utf8(written));
  if (project && !uid.empty()) path = corrected_by_uid(files, *project, std::move(path), uid);
  return named_like(from, path);
}

bool is_needed(const Section& link) {
  constexpr std::array<std::string_view, 6> kinds{"PackedScene",  "Texture", "Animation",
                                                  "SpriteFrames", "Shape",   "Mesh"};
  const std::string type = link.attribute("type").string();
  return std::ranges::any_of(kinds,
                             [&](std::string_view kind) { return type.find(kind) != std::string::npos; });
}

bool is_text_resource(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".tscn" || extension == ".tres" || extension == ".escn";
}

bool is_model(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".glb" || extension == ".gltf" || extension == ".fbx" || extension == ".vrm";
}

Path import_file_of(const Path& path) { return Path(path) += ".import"; }

std::string read_text(const File& file) {
  std::string bytes = file.read();
  refuse_lfs_pointer(bytes);
  return decode_unicode(std::move(bytes));
}

Loader::Loader(const Source& scene) : source(scene) {
  auto& file = files_[absolute_path(source.path)];
  file = std::make_unique<const ResourceFile>(source.path, read_text(source.file));
  own_ = file.get();
  const Project& project = project_of(source.files, source.path);
  if (project.folder && !project.damage.empty()) {
    problems.push_back(fmt::format("{}: {}; Godot's default gravity was assumed",
                                   path_text(named_like(source.path, *project.folder / "project.godot")),
                                   project.damage));
  }
}

std::optional<Path> Loader::path_of(const FileValue& reference) {
  if (reference.call_name() != "ExtResource") return std::nullopt;
  const Section* link = reference.file->link_of(reference);
  if (link == nullptr) {
    report(*reference.file, reference.line(), fmt::format("the file has no {}", reference.written()));
    return std::nullopt;
  }
  const auto [found, is_new] = paths_.try_emplace(link);
  try {
    if (is_new) found->second = linked_path(source.files, reference.file->path, *link);
  } catch (const InputError& error) {
    report_link(reference, error.what());
  }
  return found->second;
}

const ResourceFile* Loader::open(const FileValue& reference) {
  const std::optional<Path> path = path_of(reference);
  if (!path) return nullptr;
  const auto [opened, is_new_link] = opened_.try_emplace(reference.file->link_of(reference));
  if (!is_new_link) return opened->second;
  if (!is_text_resource(*path)) {
    leave_out(extension_of(*path) + " files", path_text(*path));
    return nullptr;
  }
  const auto [found, is_new] = files_.try_emplace(absolute_path(*path));
  try {
    if (is_new) {
      found->second = std::make_unique<const ResourceFile>(*path, read_text(source.files.open(*path)));
    }
  } catch (const InputError& error) {
    refuse_conflict_in(source.files, *path);
    report_link(reference, error.what());
  }
  return opened->second = found->second.get();
}

FileSection Loader::resource(const FileValue& reference) {
  if (reference.call_name() != "SubResource") {
    const ResourceFile* file = open(reference);
    return {file, file == nullptr ? nullptr : file->text.section("resource")};
  }
  const Section* section = section_named(reference.file->internal, reference);
  if (section == nullptr) {
    report(*reference.file, reference.line(), fmt::format("the file has no {}", reference.written()));
  }
  return {reference.file, section};
}

std::optional<TextFile> Loader::import_settings(const FileValue& reference, const Path& path) try {
  if (!source.files.has(import_file_of(path))) return std::nullopt;
  return TextFile(read_text(source.files.open(import_file_of(path))));
} catch (const InputError& error) {
  report_link(reference, fmt::format("its .import: {}", error.what()));
  return std::nullopt;
}

void Loader::report(const ResourceFile& file, int line, std::string_view cause) {
  constexpr std::size_t most = 100;
  if (problems.size() > most) return;
  add_missing(problems,
              {problems.size() == most
                   ? "more could not be read than is listed"
                   : valid_utf8(fmt::format("{}: line {}: {}", path_text(file.path), line, cause))});
}

void Loader::report_link(const FileValue& reference, std::string_view cause) {
  const Section& link = *reference.file->link_of(reference);
  report(*reference.file, link.line,
         fmt::format("\"{}\" was left out: {}", link.attribute("path").string(), cause));
}

void Loader::leave_out(const std::string& kind, const std::string& name) { unread[kind].insert(name); }

}  // namespace riglint::godot
