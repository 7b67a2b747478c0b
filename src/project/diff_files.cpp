#include "project/diff_files.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>

#include "compare/compare_findings.hpp"
#include "compare/pair_variants.hpp"
#include "compare/versions.hpp"
#include "formats/load.hpp"
#include "formats/pictures/sprite.hpp"
#include "project/find/shown_paths.hpp"
#include "project/lint_file.hpp"
#include "project/prepare_variant.hpp"
#include "project/scenes/identity.hpp"
#include "project/scenes/lint_scene.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// One version in one skin or scene, with all that it draws.
struct LoadedVersion {
  LoadedVersion(const FileVersion& of, RigSettings chosen, PreparedRig drawn)
      : version(of), settings(std::move(chosen)), prepared(std::move(drawn)), facts(rig, settings.roles()) {}

  const FileVersion& version;
  RigSettings settings;
  PreparedRig prepared;
  const Rig& rig = prepared.rig;
  RigFacts facts;
  ReadOptions read_options;
};

/// Null for a missing version.
using LoadedPair = Both<std::unique_ptr<LoadedVersion>>;

bool is_one_skin(const LoadedVersion& loaded) {
  return read_options_for(loaded.settings).skin && !skin_of(loaded.rig).empty();
}

template <typename Work>
void naming_the_file(const FileVersion& version, Work work) {
  try {
    work();
  } catch (const InputError& error) {
    fail(error.code(), "{}: {}", version.label, error.what());
  }
}

/// Clips are paired by name, and a clip file that came or went hands its name on to another file's clip.
void name_clips_as_today(Rig& old, const Rig& now) {
  const auto is_borrowed = [](const Rig& rig, const Clip& clip) {
    return rig.document_of(clip.place).role == Document::Role::linked;
  };
  const auto source_of = [](const Rig& rig, const Clip& clip) {
    return std::pair(path_as_shown(path_from_utf8(rig.document_of(clip.place).path)), clip.name_in_file());
  };
  std::map<std::pair<std::string, std::string>, std::string> names;  // by the file and the name there
  for (const Clip& clip : now.clips) {
    if (is_borrowed(now, clip)) names[source_of(now, clip)] = clip.name;
  }
  const auto rename = [](Clip& clip, std::string name) {
    clip.written_name = clip.name_in_file();
    clip.name = std::move(name);
  };
  std::set<std::string> taken;
  std::vector<Clip*> gone;
  for (Clip& clip : old.clips) {
    if (!is_borrowed(old, clip)) continue;
    if (const auto today = names.find(source_of(old, clip)); today != names.end()) {
      rename(clip, today->second);
      taken.insert(clip.name);
    } else {
      gone.push_back(&clip);
    }
  }
  for (Clip* clip : gone) {
    const auto [file, name] = source_of(old, *clip);
    if (taken.contains(clip->name)) rename(*clip, name_with_file({.file = file, .name = name}));
  }
}

class PairDiffer {
 public:
  PairDiffer(const VersionPair& pair, const LintOptions& options, ThreadPool& pool)
      : versions_{pair.before ? &*pair.before : nullptr, pair.after ? &*pair.after : nullptr},
        options_(options),
        clips_(options.clips),
        pool_(pool) {}

  [[nodiscard]] LoadedPair load(const VariantPair& variants, bool are_skins = false) {
    LoadedPair loaded;
    pool_.for_each(loaded.size(), [&](std::size_t side) {
      if (versions_[side] == nullptr) return;
      naming_the_file(*versions_[side], [&] {
        const Target& target = versions_[side]->target;
        try {
          if (target.refusal) throw InputError(*target.refusal);
          if (!loaders_[side]) loaders_[side] = open_rig(*target.files, target.file_to_read());
          const RigSettings settings = settings_for(target, options_);
          ReadOptions read = read_options_for(settings);
          // A skin is compared as it is, and not over another, which may have changed.
          if (variants[side]) (are_skins ? read.skin : read.variant) = variants[side];
          read.extent = Extent::drawn;
          loaded[side] = std::make_unique<LoadedVersion>(*versions_[side], settings, prepare(side, read));
          read.variant = variants[side];
          loaded[side]->read_options = read;
        } catch (const InputError& error) {
          if (error.code() != ErrorCode::not_a_rig || target.named) throw;
        }
      });
    });
    if (loaded[old_side] && loaded[new_side]) {
      name_clips_as_today(loaded[old_side]->prepared.rig, loaded[new_side]->rig);
    }
    return loaded;
  }

  /// A scene's clips are mostly those of its instances, which are compared in their own files or are all
  /// alike. Returns false where that leaves nothing to compare.
  bool choose_clips_of_scene(const LoadedPair& loaded) {
    if (!options_.clips.empty()) return true;
    std::set<std::string> names;
    bool is_named = false;
    bool leaves_some = false;
    for (const auto& version : loaded) {
      if (!version) continue;
      if (!version->rig.is_engine_scene()) return true;
      const Target& target = version->version.target;
      const std::vector<std::size_t> clips = telling_clips(version->rig, target, options_, pool_);
      for (const std::size_t clip : clips) names.insert(version->rig.clips[clip].name);
      is_named |= target.named;
      leaves_some |= clips.size() < version->rig.clips.size();
    }
    if (leaves_some) clips_.assign(names.begin(), names.end());
    return is_named || !names.empty();
  }

  [[nodiscard]] FileDiff compare(const LoadedPair& loaded, double tolerance) const {
    FileDiff file = named(
        {loaded[old_side] ? versions_[old_side] : nullptr, loaded[new_side] ? versions_[new_side] : nullptr});
    const LoadedVersion& newest = *loaded[loaded[new_side] ? new_side : old_side];
    const CompareOptions choice{tolerance, clips_, newest.settings.fps,
                                !newest.rig.origin().rest_pose_is_a_frame};
    (newest.rig.variant.kind == Variant::Kind::skin ? file.skin : file.scene) = newest.rig.variant.name;
    naming_the_file(newest.version, [&] {
      file.difference = !loaded[old_side] ? rig_added(newest.rig, choice)
                        : !loaded[new_side]
                            ? rig_removed(newest.rig, choice)
                            : compare_rigs(loaded[old_side]->facts, newest.facts, choice, pool_);
    });
    note_clip_uses(loaded, file);
    return file;
  }

  void add_finding_differences(const LoadedPair& loaded, FileDiff& file) const {
    if (!file.difference.are_related || !loaded[new_side]) return;
    Both<FileResult> linted;
    pool_.for_each(linted.size(), [&](std::size_t side) {
      if (loaded[side]) linted[side] = lint(*loaded[side], side, file.difference);
    });
    compare_findings({linted[old_side].findings, linted[old_side].clips},
                     {linted[new_side].findings, linted[new_side].clips, linted[new_side].waived},
                     file.difference);
    if (loaded[new_side]->rig.is_engine_scene()) {
      fold_copies(linted[old_side], linted[new_side], file.difference.findings);
    }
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

  [[nodiscard]] PreparedRig prepare(std::size_t side, const ReadOptions& read) const {
    const Target& target = versions_[side]->target;
    PreparedRig prepared = prepare_variant(target, options_, loaders_[side], read);
    // Any image may have been redrawn, and a sprite that only one version animates must look the same in
    // both.
    trace_sprites(*target.files, prepared.rig, std::vector(prepared.rig.parts.size(), true));
    return prepared;
  }

  /// A pattern may pick a clip by a name that only the other version gives it, so clips are linted by index.
  [[nodiscard]] FileResult lint(const LoadedVersion& loaded, std::size_t side,
                                const RigDifference& difference) const {
    LintScope scope{.is_one_variant = true};
    if (!clips_.empty()) scope.clips.emplace();
    for (const ClipDifference& clip : difference.clips) {
      const std::optional<std::size_t>& index = side == old_side ? clip.old_index : clip.new_index;
      if (index && scope.clips) scope.clips->push_back(*index);
    }
    if (scope.clips) std::ranges::sort(*scope.clips);
    FileResult result;
    naming_the_file(loaded.version, [&] {
      // The checks must find here what they do in `check`: with no lines and points, and a small skin
      // completed.
      std::optional<PreparedRig> surfaces;
      const bool is_another_skin = loaded.read_options.variant && !skin_of(loaded.rig).empty();
      if (is_another_skin || std::ranges::any_of(loaded.rig.meshes, [](const Mesh& mesh) {
            return !mesh.loose_vertices.empty();
          })) {
        ReadOptions read = loaded.read_options;
        read.extent = Extent::surfaces;
        surfaces = prepare(side, read);
      }
      const auto lint_rig = loaded.rig.is_engine_scene() ? lint_copies : lint_prepared;
      result =
          lint_rig(surfaces ? surfaces->rig : loaded.rig, loaded.version.target, options_, scope, {pool_});
    });
    return result;
  }

  void note_clip_uses(const LoadedPair& loaded, FileDiff& file) const {
    // A mix with a wrong name would go uncompared. The old version may well lack its clips.
    if (const auto& newest = loaded[new_side]; newest && newest->version.target.named) {
      std::ranges::copy_if(newest->prepared.setting_uses, std::back_inserter(file.clip_uses),
                           &SettingUse::required);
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
  Both<RigLoader> loaders_;
  const LintOptions& options_;
  std::vector<std::string> clips_;  // patterns; none for all
  ThreadPool& pool_;
};

}  // namespace

std::vector<FileDiff> diff_files(const VersionPair& pair, const LintOptions& options, double tolerance,
                                 ThreadPool& pool, const OnCompared& on_compared, ToldVariants wanted) {
  PairDiffer differ(pair, options, pool);
  std::vector<FileDiff> files;
  ToldChanges told;
  const auto show = [&](const LoadedPair& loaded, FileDiff file) {
    differ.add_finding_differences(loaded, file);
    const auto facts = [&](std::size_t side) { return loaded[side] ? &loaded[side]->facts : nullptr; };
    if (on_compared) on_compared(facts(old_side), facts(new_side), file);
    files.push_back(std::move(file));
  };
  try {
    LoadedPair loaded = differ.load({});
    if (!loaded[old_side] && !loaded[new_side]) return {};
    if (!differ.choose_clips_of_scene(loaded)) return {};
    const VariantPlan plan = loaded[old_side] && loaded[new_side] && !is_one_skin(*loaded[new_side])
                                 ? plan_variants(loaded[old_side]->rig, loaded[new_side]->rig)
                                 : VariantPlan{};
    if (plan.first) loaded = differ.load(*plan.first, true);
    FileDiff usual = differ.compare(loaded, tolerance);
    usual.difference.removed_variants = plan.unpaired[old_side];
    usual.difference.added_variants = plan.unpaired[new_side];
    told.add_if_news(usual.difference);
    show(loaded, std::move(usual));
    if (!files.front().difference.are_related) return files;
    for (const VariantPair& variants : plan.others) {
      loaded = differ.load(variants, !files.front().skin.empty());
      FileDiff file = differ.compare(loaded, tolerance);
      // A scene of a few nameless lights has nothing to be known by, and nothing to show.
      const bool draws = loaded[old_side]->facts.has_geometry() || loaded[new_side]->facts.has_geometry();
      if (!file.difference.are_related && !draws) continue;
      const bool is_asked_for = wanted == ToldVariants::all ||
                                (!file.skin.empty() && loaded[new_side]->settings.skin == every_skin);
      if (told.add_if_news(file.difference) || is_asked_for) show(loaded, std::move(file));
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
