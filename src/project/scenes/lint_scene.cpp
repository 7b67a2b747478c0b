#include "project/scenes/lint_scene.hpp"

#include <algorithm>
#include <tuple>

#include "checks/worsening.hpp"
#include "formats/scenes.hpp"
#include "lint/settle.hpp"
#include "project/find/shown_paths.hpp"
#include "project/prepare.hpp"
#include "project/scenes/identity.hpp"
#include "project/scenes/instances.hpp"
#include "support/glob.hpp"

namespace riglint {

/// A check, a kind, and then a cause, a player and a clip, by their names below the top of a scene.
using FaultBelow = std::tuple<std::string, std::string, std::string, std::string, std::string>;

/// What an instanced file is by itself.
struct Home {
  struct Fault {
    Finding finding;
    std::optional<std::string> waived_because;
  };

  Location file;
  bool is_linted_alone = false;  // else it is unreadable, or a search passes over it
  std::optional<std::uint64_t> digest;
  std::map<FaultBelow, Fault> faults;
  std::set<std::string> remarks;  // its notices, and what is not simulated
};

namespace {

/// Nothing where the clip is played from outside. An importer renames and regroups a model's nodes, so with
/// no `top` a cause goes by its name.
std::optional<FaultBelow> fault_below(const Rig& rig, const Instances& instances, NodeId top,
                                      const Finding& f) {
  const NodeId node = node_at_fault(f);
  if (top == no_id) {
    return f.clip_index ? std::nullopt : std::optional(FaultBelow{f.check, f.kind, f.cause, "", ""});
  }
  if (!instances.holds(top, node)) return std::nullopt;
  const std::string cause =
      f.cause_id.type == ScaleSource::Type::node ? instances.path_below(top, node) : f.cause;
  if (!f.clip_index) return FaultBelow{f.check, f.kind, cause, "", ""};
  const Clip& clip = rig.clips[*f.clip_index];
  if (!instances.holds(top, clip.owner)) return std::nullopt;
  return FaultBelow{f.check, f.kind, cause, instances.path_below(top, clip.owner), clip.name_in_file()};
}

/// A length grows with the instance, and is then no worse to look at.
bool is_worse_than_at_home(const Finding& finding, const Finding& at_home) {
  FaultSize size = size_of(finding);
  if (finding.unit == "length") size.magnitude = 0;
  return (at_home.quiet && !finding.quiet) || is_clearly_worse(size, size_of(at_home), slack_for_edits);
}

/// The home's finding, with the numbers by which this rig knows its nodes and clips.
Finding as_at_home(const Finding& here, Finding told, const Location& home) {
  if (told.edit_at.file.empty()) told.edit_at = {home.file, home.repository_path, told.line};
  if (told.home.file.empty()) told.home = home;
  told.line = 0;
  told.fingerprint = fault_of_copy(told);
  told.clip_index = here.clip_index;
  told.other_clip_index = here.other_clip_index;
  told.cause_place = here.cause_place;
  told.edit_place = here.edit_place;
  told.cause_id = here.cause_id;
  told.node_id = here.node_id;
  told.subject = here.subject;
  return told;
}

/// The homes of one scene, and theirs in turn.
class Homes {
 public:
  Homes(const Target& scene, LintOptions options, ThreadPool& pool)
      : scene_(scene), options_(std::move(options)), pool_(pool) {
    // A clip has another name at home, so with --clip its home may not tell of it.
    may_leave_to_homes_ = scene.scenes && options_.clips.empty() && options_.clips_from.empty();
    options_.clips.clear();
    options_.clips_from.clear();
    options_.curves = false;
    known_[absolute_path(scene.path)] = std::make_shared<Home>();
  }

  const Home& of(const Path& file);

  bool is_reported(const Path& file) {
    return may_leave_to_homes_ && scene_.scenes->reports(file) && of(file).is_linted_alone;
  }

 private:
  Home lint(const Target& target);

  const Target& scene_;
  LintOptions options_;
  ThreadPool& pool_;
  bool may_leave_to_homes_ = false;
  std::map<Path, std::shared_ptr<const Home>> known_;
};

class SceneLinter {
 public:
  SceneLinter(const Rig& rig, const Target& target, const LintOptions& options, Homes& homes)
      : rig_(rig), target_(target), options_(options), homes_(homes), instances_(rig) {}

  /// An instance that is just like a reported file is not played at all.
  std::vector<std::size_t> choose_clips() {
    std::vector<bool> is_left(rig_.clips.size());
    std::map<std::pair<std::uint32_t, std::uint64_t>, NodeId> first_alike;
    twins_.clear();
    for (const NodeId root : instances_.roots()) {
      const std::vector<std::size_t> clips = instances_.clips_below(root);
      if (clips.empty() || is_left[clips.front()]) continue;
      const std::optional<std::uint64_t> digest = instances_.digest(root);
      if (!digest) continue;
      const Path file = file_of(root);
      if (!homes_.is_reported(file) || homes_.of(file).digest != digest) {
        const auto [first, is_new] = first_alike.try_emplace({rig_.nodes[root].instance_of, *digest}, root);
        if (is_new || played_anyway_.contains(first->second)) continue;
        twins_.insert(first->second);
      }
      for (const std::size_t clip : clips) is_left[clip] = true;
    }
    std::vector<std::size_t> chosen;
    for (std::size_t clip = 0; clip < is_left.size(); ++clip) {
      if (!is_left[clip]) chosen.push_back(clip);
    }
    return chosen;
  }

  /// Findings are still in this rig's words.
  FileResult lint_telling_clips(const Workers& workers) {
    if (!options_.clips.empty() || !target_.only_clips_of.empty()) {
      return lint_prepared(rig_, target_, options_, {}, workers);
    }
    FileResult file =
        lint_prepared(rig_, target_, options_, {.clips = choose_clips(), .stands_for_all = true}, workers);
    // Where this file overrides its instances alike, each has a line of its own to edit.
    for (const Finding& finding : file.findings) {
      if (finding.quiet || finding.cause_place.document != 0 || home_of(finding).second != nullptr) continue;
      for (const NodeId root : instances_.roots_above(node_at_fault(finding))) {
        if (twins_.contains(root)) played_anyway_.insert(root);
      }
    }
    if (played_anyway_.empty()) return file;
    return lint_prepared(rig_, target_, options_, {.clips = choose_clips(), .stands_for_all = true},
                         {workers.pool});
  }

  /// Puts what the homes have in their words, and takes out what they tell themselves.
  void attribute(FileResult& file) {
    const auto is_told = [&](const Path& home, const Finding& finding) {
      return homes_.is_reported(home) || homes_.is_reported(path_from_utf8(finding.home.file));
    };
    std::vector<Finding> findings;
    std::vector<Waived> waived;
    const auto place = [&](Finding finding, std::optional<std::string> waived_because) {
      if (const auto [home, fault] = home_of(finding); fault != nullptr) {
        finding = as_at_home(finding, fault->finding, homes_.of(home).file);
        if (fault->waived_because) waived_because = fault->waived_because;
        if (is_told(home, finding)) return;
      } else {
        point_at_added_node(finding);
      }
      waived_because ? waived.push_back({std::move(finding), *waived_because})
                     : findings.push_back(std::move(finding));
    };
    for (Finding& finding : file.findings) place(std::move(finding), std::nullopt);
    for (Waived& each : file.waived) place(std::move(each.finding), std::move(each.reason));
    file.findings = std::move(findings);
    file.waived = std::move(waived);
    settle_statuses(file.clips, file.findings);
  }

  void drop_told_remarks(FileResult& file) {
    if (file.notices.empty() && file.unsimulated.empty()) return;
    std::set<Path> files;
    for (const NodeId root : instances_.roots()) files.insert(file_of(root));
    for (const Path& home : files) {
      if (!is_scene_file(home) || !homes_.is_reported(home)) continue;
      const auto is_told = [&](const std::string& remark) {
        return homes_.of(home).remarks.contains(remark);
      };
      std::erase_if(file.notices, is_told);
      std::erase_if(file.unsimulated, is_told);
    }
  }

  /// This rig, as a home for the instances of it.
  Home as_home(const Workers& workers) {
    const NodeId top = rig_.is_engine_scene() ? 0 : no_id;
    FileResult file =
        top == no_id ? lint_prepared(rig_, target_, options_, {.clips = std::vector<std::size_t>()}, workers)
                     : lint_prepared(rig_, target_, options_, {}, workers);
    Home home{.file = {file.path, file.repository_path},
              .is_linted_alone = top == no_id || !plays_nothing(rig_, target_),
              .digest = top == no_id ? std::nullopt : instances_.digest(top)};
    home.remarks.insert(file.notices.begin(), file.notices.end());
    home.remarks.insert(file.unsimulated.begin(), file.unsimulated.end());
    const auto add = [&](const Finding& finding, std::optional<std::string> waived_because) {
      const std::optional<FaultBelow> key = fault_below(rig_, instances_, top, finding);
      if (!key) return;
      const auto [inner, fault] = home_of(finding);
      if (fault != nullptr && fault->waived_because) waived_because = fault->waived_because;
      home.faults.try_emplace(
          *key,
          Home::Fault{fault != nullptr ? as_at_home(finding, fault->finding, homes_.of(inner).file) : finding,
                      std::move(waived_because)});
    };
    for (const Finding& finding : file.findings) add(finding, std::nullopt);
    for (const Waived& waived : file.waived) add(waived.finding, waived.reason);
    return home;
  }

 private:
  [[nodiscard]] Path file_of(NodeId root) const {
    return path_from_utf8(rig_.documents[rig_.nodes[root].instance_of].path);
  }

  /// Where a fault shows on a node that this scene hangs in an instance, the instance's file is not to blame.
  void point_at_added_node(Finding& finding) const {
    const NodeId cause = node_at_fault(finding);
    if (finding.node_id == no_id || finding.cause_place.document == 0 ||
        !instances_.holds(cause, finding.node_id)) {
      return;
    }
    if (const Place& added = rig_.nodes[finding.node_id].place; added.document == 0) {
      finding.edit_at = {};
      finding.line = added.line;
    }
  }

  /// The instanced file that has this fault too, if any.
  std::pair<Path, const Home::Fault*> home_of(const Finding& finding) {
    for (const NodeId root : instances_.roots_above(node_at_fault(finding))) {
      const Path file = file_of(root);
      const std::optional<FaultBelow> key =
          fault_below(rig_, instances_, is_scene_file(file) ? root : no_id, finding);
      if (!key) continue;
      const std::map<FaultBelow, Home::Fault>& faults = homes_.of(file).faults;
      const auto found = faults.find(*key);
      if (found != faults.end() && !is_worse_than_at_home(finding, found->second.finding)) {
        return {file, &found->second};
      }
    }
    return {};
  }

  const Rig& rig_;
  const Target& target_;
  const LintOptions& options_;
  Homes& homes_;
  Instances instances_;
  std::set<NodeId> twins_;          // the instances that are played for others like them
  std::set<NodeId> played_anyway_;  // those whose likes are played too
};

const Home& Homes::of(const Path& file) {
  const Path whole = absolute_path(file);
  // It is blank until it is done, which ends a cycle.
  const auto [known, is_new] = known_.try_emplace(whole, std::make_shared<Home>());
  if (!is_new) return *known->second;
  SceneRun* run = scene_.files == &disk_files() ? scene_.scenes.get() : nullptr;
  std::shared_ptr<const Home> home = run != nullptr ? run->known_home(whole) : nullptr;
  if (!home) {
    home = std::make_shared<Home>(lint(target_beside(scene_, whole)));
    if (run != nullptr) run->keep_home(whole, home);
  }
  return *(known->second = std::move(home));
}

Home Homes::lint(const Target& target) try {
  const Rig rig = prepare_rig(target, options_, {}).rig;
  return rig.nodes.empty() ? Home() : SceneLinter(rig, target, options_, *this).as_home({pool_});
} catch (const InputError&) {
  return {};  // whatever could be read of it is the scene's to tell
}

}  // namespace

SceneRun::SceneRun(ConfigFinder configs, std::set<Path> reported)
    : configs_(std::move(configs)), reported_(std::move(reported)) {}

std::shared_ptr<const Config> SceneRun::config_for(const Path& file) {
  const std::scoped_lock lock(mutex_);
  return configs_.for_file(file);
}

bool SceneRun::reports(const Path& file) {
  if (reported_.contains(absolute_path(file))) return true;
  const std::shared_ptr<const Config> config = config_for(file);
  return !config->exclude.empty() && any_path_matches(config->exclude, config->relative(file));
}

std::shared_ptr<const Home> SceneRun::known_home(const Path& file) {
  const std::scoped_lock lock(mutex_);
  const auto found = homes_.find(file);
  return found == homes_.end() ? nullptr : found->second;
}

void SceneRun::keep_home(const Path& file, std::shared_ptr<const Home> home) {
  const std::scoped_lock lock(mutex_);
  homes_.emplace(file, std::move(home));
}

void join_scenes(std::span<Target> targets, const ConfigFinder& configs) {
  if (std::ranges::none_of(targets, is_scene_file, &Target::path)) return;
  std::set<Path> reported;
  for (const Target& target : targets) reported.insert(absolute_path(target.path));
  const auto run = std::make_shared<SceneRun>(configs, std::move(reported));
  for (Target& target : targets) target.scenes = run;
}

Target target_beside(const Target& scene, const Path& file) {
  return {.path = shown_as(scene.path, file),
          .config = scene.scenes ? scene.scenes->config_for(file) : scene.config,
          .files = scene.files,
          .scenes = scene.scenes};
}

FileResult lint_scene(const Rig& rig, const Target& target, const LintOptions& options,
                      const Workers& workers) {
  Homes homes(target, options, workers.pool);
  SceneLinter linter(rig, target, options, homes);
  FileResult file = linter.lint_telling_clips(workers);
  linter.attribute(file);
  linter.drop_told_remarks(file);
  fold_copies(rig, file.findings);
  std::set<std::string> told;
  std::erase_if(file.waived, [&](Waived& waived) {
    return !told.insert(waived.finding.fingerprint = fault_of_copy(waived.finding)).second;
  });
  return file;
}

FileResult lint_copies(const Rig& rig, const Target& target, const LintOptions& options,
                       const LintScope& scope, const Workers& workers) {
  Homes homes(target, options, workers.pool);
  FileResult file = lint_prepared(rig, target, options, scope, workers);
  SceneLinter(rig, target, options, homes).attribute(file);
  return file;
}

std::vector<std::size_t> telling_clips(const Rig& rig, const Target& target, const LintOptions& options,
                                       ThreadPool& pool) {
  Homes homes(target, options, pool);
  return SceneLinter(rig, target, options, homes).choose_clips();
}

bool plays_nothing(const Rig& rig, const Target& target) {
  if (!rig.clips.empty()) return false;
  // What could not be read may have had the clips, and a notice then says so.
  return (rig.notices.empty() && rig.unsimulated.empty()) ||
         std::ranges::all_of(files_that_animate(*target.files, std::vector{target.file_to_read()}),
                             [&](const Path& file) { return survey_of(*target.files, file).is_whole; });
}

}  // namespace riglint
