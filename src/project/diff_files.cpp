#include "project/diff_files.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>

#include "compare/compare_findings.hpp"
#include "compare/versions.hpp"
#include "formats/load.hpp"
#include "project/lint_file.hpp"
#include "project/prepare.hpp"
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

/// For each version, the name of a skin or scene; with none, its usual one.
using VariantPair = Both<std::optional<std::string>>;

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

  [[nodiscard]] LoadedPair load(const VariantPair& variants) {
    LoadedPair loaded;
    pool_.for_each(loaded.size(), [&](std::size_t side) {
      if (versions_[side] == nullptr) return;
      naming_the_file(*versions_[side], [&] {
        const Target& target = versions_[side]->target;
        try {
          if (target.refusal) throw InputError(*target.refusal);
          if (!loaders_[side])
            loaders_[side] = open_rig(*target.files, target.export_file.value_or(target.path));
          const RigSettings settings = settings_for(target, options_);
          const ReadOptions read{.skin = settings.skin == every_skin ? std::nullopt : settings.skin,
                                 .variant = variants[side],
                                 .extent = Extent::drawn};
          loaded[side] = std::make_unique<LoadedVersion>(*versions_[side], settings, prepare(side, read));
          loaded[side]->read_options = read;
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
    const CompareOptions choice{tolerance, options_.clips, newest.settings.fps,
                                newest.rig.origin.format != FileFormat::fbx};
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

  /// Clip files and contacts are set up for the usual scene. Another that they do not fit goes without them.
  [[nodiscard]] PreparedRig prepare(std::size_t side, const ReadOptions& read) const {
    Rig rig = loaders_[side](read);
    const bool is_another_scene = read.variant && rig.variant.kind == Variant::Kind::scene;
    try {
      return prepare_loaded(versions_[side]->target, options_, std::move(rig));
    } catch (const InputError&) {
      if (!is_another_scene) throw;
      PreparedRig bare{loaders_[side](read)};
      bare.clip_homes.count = bare.rig.clips.size();
      return bare;
    }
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
      // The checks know nothing of lines and points, and must find here what they do in `check`.
      std::optional<PreparedRig> surfaces;
      if (std::ranges::any_of(loaded.rig.meshes,
                              [](const Mesh& mesh) { return !mesh.loose_vertices.empty(); })) {
        ReadOptions read = loaded.read_options;
        read.extent = Extent::surfaces;
        surfaces = prepare(side, read);
      }
      const PreparedRig& prepared = surfaces ? *surfaces : loaded.prepared;
      add_findings(prepared.rig, prepared.clip_homes, loaded.version.target, options, {pool_}, {}, result);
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
  Both<RigLoader> loaders_;
  const LintOptions& options_;
  ThreadPool& pool_;
};

/// Which skins or scenes of two versions go together.
struct VariantPlan {
  std::optional<VariantPair> first;  // where the two usual ones are not a pair
  std::vector<VariantPair> others;
  Both<std::vector<Variant>> unpaired;
};

VariantPlan plan_variants(const LoadedPair& usual) {
  if (!usual[old_side] || !usual[new_side]) return {};
  const Rig& before = usual[old_side]->rig;
  const Rig& after = usual[new_side]->rig;
  const std::optional<std::string>& chosen = usual[new_side]->settings.skin;
  if (before.origin.format != after.origin.format ||
      (chosen && chosen != every_skin && !skin_of(after).empty()))
    return {};

  VariantPlan plan{.unpaired = {before.variants, after.variants}};
  auto& [went, came] = plan.unpaired;
  // A file with one scene does not name it.
  if (went.empty() || came.empty()) {
    std::erase(went, before.variant);
    std::erase(came, after.variant);
  }
  for (const Variant& each : after.variants) {
    if (std::erase(went, each) == 0) continue;
    std::erase(came, each);
    plan.others.push_back({each.name, each.name});
  }
  // Exporters drop the names of scenes.
  const auto has_no_name = [](const Variant& each) { return is_unnamed(each.name); };
  if (went.size() == came.size() &&
      (std::ranges::all_of(went, has_no_name) || std::ranges::all_of(came, has_no_name))) {
    for (std::size_t i = 0; i < went.size(); ++i) plan.others.push_back({went[i].name, came[i].name});
    plan.unpaired = {};
  }
  // The usual scene is the one that a game loads. The usual skin is only the fullest, which an edit may
  // change.
  const bool are_a_pair = std::erase(plan.others, VariantPair{before.variant.name, after.variant.name}) > 0;
  if (!are_a_pair && !skin_of(after).empty() && !plan.others.empty()) {
    auto first = std::ranges::find(plan.others, VariantPair{after.variant.name, after.variant.name});
    if (first == plan.others.end())
      first = std::ranges::find(plan.others, VariantPair{before.variant.name, before.variant.name});
    if (first == plan.others.end()) first = plan.others.begin();
    plan.first = *first;
    plan.others.erase(first);
  }
  return plan;
}

/// The changes that the results so far tell of.
class ToldChanges {
 public:
  /// Takes them in, if any is news: of a clip, node or part that was not told of, or a move twice as far.
  bool add_if_news(const RigDifference& difference) {
    std::map<Subject, double> changes;
    const auto add_all = [&](std::string_view kind, const std::vector<std::string>& names) {
      for (const std::string& name : names) changes[{kind, name}] = 0;
    };
    const auto add_clip = [&](const ClipDifference& clip) {
      if (clip.status == ClipStatus::same) return;
      changes[{clip_status_name(clip.status), clip.name}] =
          clip.has_moved ? clip.displacement.value_or(0) : 0;
      if (clip.part_switch) add_all("drawn", {clip.part_switch->part});
      if (clip.order_switch) add_all("in front", {clip.order_switch->front});
    };
    std::ranges::for_each(difference.clips, add_clip);
    add_clip(difference.rest_pose);
    add_all("node", difference.nodes.added);
    add_all("node", difference.nodes.removed);
    for (const NodeRename& node : difference.nodes.renamed) add_all("node", {node.name});
    add_all(difference.mesh.differs() ? "part" : "shape", difference.mesh.parts);
    const bool is_news = !difference.are_related || std::ranges::any_of(changes, [&](const auto& change) {
      const auto told = told_.find(change.first);
      return told == told_.end() || change.second > 2 * told->second;
    });
    if (!is_news) return false;
    for (const auto& [subject, share] : changes) told_[subject] = std::max(told_[subject], share);
    return true;
  }

 private:
  using Subject = std::pair<std::string_view, std::string>;  // a kind of change, and a name
  std::map<Subject, double> told_;                           // how far it moved
};

}  // namespace

std::vector<FileDiff> diff_files(const VersionPair& pair, const LintOptions& options, double tolerance,
                                 ThreadPool& pool, const OnCompared& on_compared) {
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
    const VariantPlan plan = plan_variants(loaded);
    if (plan.first) loaded = differ.load(*plan.first);
    FileDiff usual = differ.compare(loaded, tolerance);
    usual.difference.removed_variants = plan.unpaired[old_side];
    usual.difference.added_variants = plan.unpaired[new_side];
    told.add_if_news(usual.difference);
    show(loaded, std::move(usual));
    if (!files.front().difference.are_related) return files;
    for (const VariantPair& variants : plan.others) {
      loaded = differ.load(variants);
      FileDiff file = differ.compare(loaded, tolerance);
      // A scene of a few nameless lights has nothing to be known by, and nothing to show.
      const bool draws = loaded[old_side]->facts.has_geometry() || loaded[new_side]->facts.has_geometry();
      if (!file.difference.are_related && !draws) continue;
      const bool is_asked_for = !file.skin.empty() && loaded[new_side]->settings.skin == every_skin;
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
