#include "project/diff_files.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>

#include "compare/compare_findings.hpp"
#include "compare/versions.hpp"
#include "project/lint_file.hpp"
#include "project/prepare.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

struct LoadedVersion {
  LoadedVersion(const FileVersion& of, const LintOptions& options, const std::optional<std::string>& skin)
      : version(of),
        settings(settings_for(of.target, options)),
        prepared(
            prepare_rig(of.target, options, {.skin = settings.skin == every_skin ? skin : settings.skin})),
        facts(rig, settings.roles()) {}

  const FileVersion& version;
  RigSettings settings;
  PreparedRig prepared;
  const Rig& rig = prepared.rig;
  RigFacts facts;
};

/// Null for a missing version.
using LoadedPair = Both<std::unique_ptr<LoadedVersion>>;

template <typename Work>
void naming_the_file(const FileVersion& version, Work work) {
  try {
    work();
  } catch (const InputError& error) {
    fail(error.code(), "{}: {}", version.label, error.what());
  }
}

/// Clips are paired by name, and a clip file that came or went hands its name on to another file's clip.
void name_clips_as_today(PreparedRig& old, const PreparedRig& now) {
  std::map<std::pair<std::string, std::string>, std::string> names;  // by the file and the name there
  std::set<std::string> taken;
  for (const auto& [index, home] : now.clip_homes.borrowed) {
    names[{home.source.file, home.source.name}] = now.rig.clips[index].name;
  }
  for (const auto& [index, home] : old.clip_homes.borrowed) {
    const auto today = names.find({home.source.file, home.source.name});
    if (today != names.end()) taken.insert(old.rig.clips[index].name = today->second);
  }
  for (const auto& [index, home] : old.clip_homes.borrowed) {
    std::string& name = old.rig.clips[index].name;
    if (!names.contains({home.source.file, home.source.name}) && taken.contains(name)) {
      name = name_with_file(home.source);
    }
  }
}

class PairDiffer {
 public:
  PairDiffer(const VersionPair& pair, const LintOptions& options, ThreadPool& pool)
      : versions_{pair.before ? &*pair.before : nullptr, pair.after ? &*pair.after : nullptr},
        options_(options),
        pool_(pool) {}

  /// With no skin, each wears its usual one.
  [[nodiscard]] LoadedPair load(const std::optional<std::string>& skin) const {
    LoadedPair loaded;
    pool_.for_each(loaded.size(), [&](std::size_t side) {
      if (versions_[side] == nullptr) return;
      naming_the_file(*versions_[side], [&] {
        const Target& target = versions_[side]->target;
        try {
          if (target.refusal) throw InputError(*target.refusal);
          loaded[side] = std::make_unique<LoadedVersion>(*versions_[side], options_, skin);
        } catch (const InputError& error) {
          if (error.code() != ErrorCode::not_a_rig || target.named) throw;
        }
      });
    });
    if (loaded[old_side] && loaded[new_side]) {
      name_clips_as_today(loaded[old_side]->prepared, loaded[new_side]->prepared);
    }
    return loaded;
  }

  [[nodiscard]] FileDiff compare(const LoadedPair& loaded, double tolerance) const {
    FileDiff file = named(
        {loaded[old_side] ? versions_[old_side] : nullptr, loaded[new_side] ? versions_[new_side] : nullptr});
    const LoadedVersion& newest = *loaded[loaded[new_side] ? new_side : old_side];
    const CompareOptions choice{tolerance, options_.clips, newest.settings.fps};
    file.skin = skin_of(newest.rig);
    naming_the_file(newest.version, [&] {
      file.difference = !loaded[old_side] ? rig_added(newest.rig, choice)
                        : !loaded[new_side]
                            ? rig_removed(newest.rig, choice)
                            : compare_rigs(loaded[old_side]->facts, newest.facts, choice, pool_);
    });
    note_clip_uses(loaded, file);
    if (!file.difference.are_related || !loaded[new_side]) return file;
    Both<FileResult> linted;
    pool_.for_each(linted.size(), [&](std::size_t side) {
      if (loaded[side]) linted[side] = lint(*loaded[side], side, file.difference);
    });
    compare_findings({linted[old_side].findings, linted[old_side].clips},
                     {linted[new_side].findings, linted[new_side].clips, linted[new_side].waived},
                     file.difference);
    return file;
  }

  [[nodiscard]] FileDiff failed(ErrorCode code, std::string_view message) const {
    FileDiff file = named(versions_);
    file.error = file_error(code, message);
    file.difference.rest_pose_counts = false;
    return file;
  }

  [[nodiscard]] const std::string& label() const {
    return versions_[versions_[new_side] ? new_side : old_side]->label;
  }

 private:
  static FileDiff named(const Both<const FileVersion*>& versions) {
    const Target& newest = versions[versions[new_side] != nullptr ? new_side : old_side]->target;
    FileDiff file{.repository_path = repository_path(newest.path, *newest.config)};
    if (versions[old_side] != nullptr) file.old_path = valid_utf8(versions[old_side]->label);
    if (versions[new_side] != nullptr) file.new_path = valid_utf8(versions[new_side]->label);
    return file;
  }

  /// A pattern may pick a clip by a name that only the other version gives it, so clips are linted by index.
  [[nodiscard]] FileResult lint(const LoadedVersion& loaded, std::size_t side,
                                const RigDifference& difference) const {
    LintOptions options = options_;
    for (const ClipDifference& clip : difference.clips) {
      const std::optional<std::size_t>& index = side == old_side ? clip.old_index : clip.new_index;
      if (index && !options_.clips.empty()) options.clips.push_back(fmt::format("#{}", *index));
    }
    FileResult result;
    naming_the_file(loaded.version, [&] {
      add_findings(loaded.rig, loaded.prepared.clip_homes, loaded.version.target, options, {pool_}, {},
                   result);
    });
    return result;
  }

  void note_clip_uses(const LoadedPair& loaded, FileDiff& file) const {
    // A mix with a wrong name would go uncompared. The old version may well lack its clips.
    if (const auto& newest = loaded[new_side]; newest && newest->version.target.named) {
      std::ranges::copy_if(newest->prepared.entry_uses, std::back_inserter(file.clip_uses),
                           &EntryUse::required);
    }
    for (const std::string& pattern : options_.clips) {
      std::vector<std::string_view> names;
      bool matches = false;
      for (const auto& version : loaded) {
        if (!version) continue;
        std::ranges::copy(names_of(version->rig.clips), std::back_inserter(names));
        matches |= !find_clips(version->rig, pattern).empty();
      }
      file.clip_uses.push_back(clip_pattern_use(pattern, matches, names));
    }
  }

  Both<const FileVersion*> versions_;
  const LintOptions& options_;
  ThreadPool& pool_;
};

/// The skins that are still to be compared. Notes what will not be.
std::vector<std::string> other_skins(const LoadedPair& loaded, std::vector<std::string>& notices) {
  if (!loaded[old_side] || !loaded[new_side]) return {};
  struct Skins {
    std::string skin;
    std::vector<std::string> skins;
  };
  const auto skins_of = [](const Rig& rig) {
    Skins found{skin_of(rig)};
    for (const Variant& each : rig.variants) {
      if (each.kind == Variant::Kind::skin) found.skins.push_back(each.name);
    }
    return found;
  };
  const Skins before = skins_of(loaded[old_side]->rig);
  const Skins after = skins_of(loaded[new_side]->rig);
  if (before.skin != after.skin && !before.skin.empty() && !after.skin.empty()) {
    notices.push_back(
        fmt::format("the old version wears the skin {}; --skin chooses one for both", before.skin));
  }
  std::vector<std::string> in_both;
  std::vector<std::string> in_one;
  for (const std::string& skin : after.skins) {
    if (std::ranges::count(before.skins, skin) == 0) {
      in_one.push_back(skin);
    } else if (skin != after.skin || skin != before.skin) {
      in_both.push_back(skin);
    }
  }
  std::ranges::copy_if(before.skins, std::back_inserter(in_one),
                       [&](const std::string& skin) { return std::ranges::count(after.skins, skin) == 0; });
  if (!in_one.empty()) notices.push_back("skins that only one version has: " + listed(in_one, 6));
  if (loaded[new_side]->settings.skin == every_skin) return in_both;
  if (!loaded[new_side]->settings.skin && !in_both.empty()) {
    notices.push_back(fmt::format("compared the skin {}, and left out {}; --skin all compares each",
                                  after.skin, listed(in_both, 6)));
  }
  return {};
}

}  // namespace

std::vector<FileDiff> diff_files(const VersionPair& pair, const LintOptions& options, double tolerance,
                                 ThreadPool& pool, const OnCompared& on_compared) {
  const PairDiffer differ(pair, options, pool);
  std::vector<FileDiff> files;
  const auto compare = [&](const LoadedPair& loaded) {
    FileDiff file = differ.compare(loaded, tolerance);
    const auto facts = [&](std::size_t side) { return loaded[side] ? &loaded[side]->facts : nullptr; };
    if (on_compared) on_compared(facts(old_side), facts(new_side), file);
    files.push_back(std::move(file));
  };
  try {
    const LoadedPair usual = differ.load(std::nullopt);
    if (!usual[old_side] && !usual[new_side]) return {};
    compare(usual);
    if (!files.front().difference.are_related) return files;
    for (const std::string& skin : other_skins(usual, files.front().difference.notices)) {
      compare(differ.load(skin));
    }
  } catch (const InputError& error) {
    files.push_back(differ.failed(error.code(), error.what()));
  } catch (const std::bad_alloc&) {
    files.push_back(
        differ.failed(ErrorCode::too_large, differ.label() + ": there is not enough memory to compare it"));
  }
  return files;
}

}  // namespace riglint
