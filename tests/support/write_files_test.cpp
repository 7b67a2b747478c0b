#include "support/write_files.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <functional>
#include <random>
#include <tuple>

#include "helpers/errors.hpp"

namespace riglint {
namespace {

using Contents = std::map<std::string, std::string>;

/// A scratch folder with the files "a" and "b", which have been read, and "c", of which two bytes have.
class WatchedFolder : public Files {
 public:
  WatchedFolder() {
    std::filesystem::create_directory(folder);
    for (const auto& [name, content] : at_first) save(name, content);
    for (const char* name : {"a", "b"}) std::ignore = sources.open(folder / name).read();
    std::ignore = sources.open(folder / "c").read(0, 2);
  }
  ~WatchedFolder() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  [[nodiscard]] bool has(const Path& path) const override { return disk_files().has(path); }
  [[nodiscard]] File open(const Path& path) const override {
    on_open(path);
    return disk_files().open(path);
  }

  void save(const std::string& name, const std::string& content) const {
    std::ofstream(folder / name, std::ios::binary) << content;
  }

  [[nodiscard]] Contents contents() const {
    Contents found;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      found[path_text(entry.path().filename())] = entry.is_regular_file() ? read_file(entry) : "a folder";
    }
    return found;
  }

  /// Of writing "a", "b", and a file in a new folder.
  [[nodiscard]] std::string error_of_writing() const {
    return testing::error_of([&] {
      write_files({{folder / "a", "new a"}, {folder / "added/d", "new d"}, {folder / "b", "new b"}}, sources);
    });
  }

  void require_refusal_for(const std::string& name, const Contents& left) const {
    CHECK(error_of_writing() ==
          fmt::format("unreadable: {} changed while riglint was at work, so nothing was "
                      "written; run it again",
                      path_text(folder / name)));
    CHECK(contents() == left);
  }

  Contents at_first{{"a", "old a"}, {"b", "old b"}, {"c", "old c"}};
  Path folder =
      std::filesystem::temp_directory_path() / fmt::format("riglint-test-{}", std::random_device{}());
  std::function<void(const Path&)> on_open = [](const Path& /*path*/) {};
  WatchedFiles sources{*this};
};

TEST_CASE_FIXTURE(WatchedFolder, "write_files: what was read still holds, though it was saved again") {
  save("a", "old a");
  save("c", "olive");
  CHECK(error_of_writing() == "no error");
  CHECK(contents() == Contents{{"a", "new a"}, {"added", "a folder"}, {"b", "new b"}, {"c", "olive"}});
}

TEST_CASE("write_files: nothing is written once any file that was read has changed or gone") {
  for (const char* name : {"a", "b", "c"}) {
    for (const std::string content : {"saved", "old a and more", "o", ""}) {
      const WatchedFolder files;
      files.save(name, content);
      if (content.empty()) std::filesystem::remove(files.folder / name);
      files.require_refusal_for(name, files.contents());
    }
  }
}

TEST_CASE_FIXTURE(WatchedFolder, "write_files: a file that differed between two reads has changed") {
  save("a", "saved");
  std::ignore = sources.open(folder / "a").read();
  save("a", "old a");
  require_refusal_for("a", at_first);
}

TEST_CASE_FIXTURE(WatchedFolder, "write_files: a save after the last look undoes the files before it too") {
  // Files are looked at in the order of their names.
  on_open = [&](const Path& path) {
    if (path.filename() == "c") save("b", "saved");
  };
  require_refusal_for("b", {{"a", "old a"}, {"b", "saved"}, {"c", "old c"}});
}

TEST_CASE_FIXTURE(WatchedFolder, "write_files: of two runs that read one file, the second is refused") {
  const WatchedFiles other(disk_files());
  std::ignore = other.open(folder / "b").read();
  write_files({{folder / "b", "other"}}, other);
  require_refusal_for("b", {{"a", "old a"}, {"b", "other"}, {"c", "old c"}});
}

}  // namespace
}  // namespace riglint
