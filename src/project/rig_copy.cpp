#include "project/rig_copy.hpp"

#include <algorithm>
#include <array>

#include "formats/load.hpp"

namespace riglint {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const Path& a, const Path& b) {
  std::error_code ignored;
  return absolute_path(a) == absolute_path(b) || fs::equivalent(a, b, ignored);
}

bool is_among(const Path& file, std::span<const Path> files) {
  return std::ranges::any_of(files, [&](const Path& other) { return is_same_file(file, other); });
}

/// A link that leads nowhere takes up its name too.
bool is_taken(const Path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

class CopyPlanner {
 public:
  CopyPlanner(const OverlayFiles& files, const Path& input, const Path& output,
              std::span<const Path> others_in_use)
      : files_(files),
        input_(input),
        output_(output),
        in_use_(others_in_use.begin(), others_in_use.end()),
        of_old_output_(files_named_by(disk_files(), output)) {
    in_use_.push_back(input);
    relink_rig_file(files, input, [&](const Path& link) {
      in_use_.push_back(input.parent_path() / link);
      return link;
    });
  }

  std::map<Path, std::string> plan() && {
    if (is_among(output_, in_use_)) {
      fail(ErrorCode::usage, "-o {}: the rig uses that file, so it is not overwritten", path_text(output_));
    }
    in_use_.push_back(output_);
    std::string bytes = relink_rig_file(files_, input_, [&](const Path& link) {
      const Path source = absolute_path(input_.parent_path() / link);
      if (!links_.contains(source)) {
        links_[source] = files_.changed().contains(source) ? place_changed(link) : place_unchanged(link);
      }
      return links_[source];
    });
    writes_[output_] = std::move(bytes);
    return std::move(writes_);
  }

 private:
  [[nodiscard]] Path beside_output(const Path& link) const { return output_.parent_path() / link; }

  [[nodiscard]] static bool holds(const Path& path, const std::string& bytes) {
    std::error_code error;
    return fs::file_size(path, error) == bytes.size() && !error && read_file(path) == bytes;
  }

  /// True if the file is there already, or now will be.
  bool put(const Path& link, const std::string& bytes, bool may_replace) {
    const Path path = beside_output(link);
    if (writes_.contains(path) || is_among(path, in_use_)) return false;
    if (holds(path, bytes)) return true;
    if (is_taken(path) && !(may_replace && is_among(path, of_old_output_))) return false;
    writes_[path] = bytes;
    return true;
  }

  Path place_unchanged(const Path& link) {
    const Path source = input_.parent_path() / link;
    std::error_code error;
    if (is_same_file(source, beside_output(link)) || !fs::is_regular_file(source, error)) return link;
    if (*link.lexically_normal().begin() != ".." && put(link, read_file(source), false)) return link;
    Path back = fs::relative(source, absolute_path(output_).parent_path(), error);
    if (back.empty()) {
      fail(ErrorCode::usage, "-o {}: no relative path leads from there to {}", path_text(output_),
           path_text(source));
    }
    return back;
  }

  /// It is named after the output, so that a file which it replaces was the old output's alone.
  Path place_changed(const Path& link) {
    const std::string bytes = files_.open(input_.parent_path() / link).read();
    const std::string stem = path_text(output_.stem());
    for (int tries = 0;; ++tries) {
      const std::string name = tries == 0   ? stem
                               : tries == 1 ? fmt::format("{}-{}", stem, path_text(link.stem()))
                                            : fmt::format("{}-{}", stem, tries);
      Path renamed = path_from_utf8(name + path_text(link.extension()));
      if (put(renamed, bytes, true)) return renamed;
    }
  }

  const OverlayFiles& files_;
  const Path& input_;
  const Path& output_;
  std::vector<Path> in_use_;
  std::vector<Path> of_old_output_;
  std::map<Path, Path> links_;  // by the file that the input names
  std::map<Path, std::string> writes_;
};

}  // namespace

void require_fit_output(const Path& input, const Path& output) {
  const std::string name = path_text(output);
  if (is_same_file(input, output)) {
    fail(ErrorCode::usage, "-o {}: that is the input; to replace it, use --in-place", name);
  }
  std::error_code error;
  if (fs::exists(output, error) && !(fs::is_regular_file(output, error) && fs::is_empty(output, error))) {
    try {
      load_rig(disk_files(), output);
    } catch (const InputError& cause) {
      fail(ErrorCode::usage, "-o {}: it exists and does not read as a model, so it is not overwritten ({})",
           name, cause.what());
    }
  }
  if (!output.has_filename() || !fs::is_directory(absolute_path(output).parent_path(), error)) {
    fail(ErrorCode::usage, "-o {}: expected a file in a folder that exists", name);
  }
  constexpr std::array<std::string_view, 8> telling{".glb",  ".gltf", ".fbx",    ".json",
                                                    ".html", ".tscn", ".prefab", ".unity"};
  const std::string extension = extension_of(output);
  if (extension != extension_of(input) && std::ranges::count(telling, extension) > 0 &&
      std::ranges::count(telling, extension_of(input)) > 0) {
    fail(ErrorCode::usage,
         "-o {}: the repaired rig keeps its format, so name it *{}; for a report, use --report", name,
         extension_of(input));
  }
}

std::map<Path, std::string> files_of_copy(const OverlayFiles& files, const Path& input, const Path& output,
                                          std::span<const Path> others_in_use) {
  return CopyPlanner(files, input, output, others_in_use).plan();
}

}  // namespace riglint
