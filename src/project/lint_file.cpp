#include "project/lint_file.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "formats/load.hpp"
#include "lint/variants.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/clips/clip_families.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/shown_paths.hpp"
#include "project/known/waivers.hpp"
#include "project/prepare_variant.hpp"
#include "project/scene_record.hpp"
#include "project/scenes/identity.hpp"
#include "project/scenes/lint_scene.hpp"
#include "repair/propose.hpp"
#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Each is read afresh.
constexpr capacity::Limit variants_in_a_file{1000, "skins or scenes"};

/// Those that the command line names, or that are in the clip files which the rig was added for. A mix is
/// chosen with either of its clips.
std::optional<std::vector<std::size_t>> clips_to_lint(const Rig& rig, const Target& target,
                                                      const LintOptions& options) {
  if (!options.clips.empty()) return chosen_clips(rig, options.clips);
  const auto is_in_chosen_file = [&](std::size_t clip) {
    const Document& file = rig.document_of(rig.clips[clip].place);
    return file.role == Document::Role::linked &&
           std::ranges::count(target.only_clips_of, absolute_path(path_from_utf8(file.path))) > 0;
  };
  std::vector<std::size_t> clips;
  for (std::size_t clip = 0; clip < rig.clips.size() && !target.only_clips_of.empty(); ++clip) {
    const auto& parts = rig.clips[clip].mixed_from;
    if (parts ? std::ranges::any_of(*parts, is_in_chosen_file) : is_in_chosen_file(clip)) {
      clips.push_back(clip);
    }
  }
  return clips.empty() ? std::nullopt : std::optional(clips);
}

void name_files(const Rig& rig, const Config& config, RigResult& file) {
  const std::vector<ClipSource> sources = clip_sources(rig, config);
  for (ClipResult& clip : file.clips) clip.source = sources[clip.index];
  std::map<std::uint32_t, Location> documents;
  for (Finding& finding : file.findings) {
    if (finding.clip_index) finding.clip_source = sources[*finding.clip_index];
    if (finding.edit_place.document == 0) continue;
    const auto [known, is_new] = documents.try_emplace(finding.edit_place.document);
    Path path = path_from_utf8(rig.document_of(finding.edit_place).path);
    if (rig.is_engine_scene()) path = shown_as(path_from_utf8(rig.documents.front().path), path);
    if (is_new) known->second = {path_as_shown(path), repository_path(path, config)};
    finding.edit_at = known->second;
    finding.edit_at.line = finding.edit_place.line;
  }
}

/// Baselines store the result, so what goes into it must not change.
std::string fingerprint_of(const Finding& finding, std::string_view repository_path) {
  const bool is_in_scene = !finding.lasting_path.empty();
  // Each part ends in a byte that no UTF-8 text has.
  return hex_hash_of(fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}{0}", "\xFF", finding.check, finding.kind,
                                 is_in_scene ? finding.lasting_clip : finding.clip, finding.cause_type,
                                 is_in_scene ? finding.lasting_path : finding.cause_path, repository_path));
}

/// Names each finding in a way that survives a re-export.
void add_fingerprints(const Rig& rig, const std::string& repository_path, RigResult& file) {
  if (rig.is_engine_scene()) {
    name_for_good(rig, file.findings);
    for (Finding& finding : file.findings) finding.fingerprint = fingerprint_of(finding, repository_path);
    return tell_copies_apart(file.findings);
  }
  // Clips can share a name; each after the first is told apart by how many came before it.
  std::map<std::string, int> counts;
  std::vector<int> namesakes_before;
  namesakes_before.reserve(rig.clips.size());
  for (const Clip& clip : rig.clips) namesakes_before.push_back(counts[composed(clip.name)]++);
  for (Finding& finding : file.findings) {
    finding.fingerprint = fingerprint_of(
        finding, finding.is_known_by_variant ? repository_path + "\xFF" + finding.scene + finding.skin
                                             : repository_path);
    if (const int before = finding.clip_index ? namesakes_before[*finding.clip_index] : 0; before > 0) {
      finding.fingerprint += fmt::format("-{}", before + 1);
    }
  }
}

/// Lints a file's skins or scenes one by one, and gathers the results.
class VariantLinter {
 public:
  /// `usual` is the rig as `prepare_rig` gives it, and its clips are the file's.
  VariantLinter(const Rig& usual, const Target& target, const LintJob& job, const Workers& workers)
      : usual_(usual), target_(target), job_(job), pool_(workers.pool), result_(lint(usual, job, workers)) {}

  void add(const Rig& rig) {
    if (rig.variant.kind == Variant::Kind::skin) {
      if (skins_.empty()) skins_.insert(digest_of_skin(usual_));
      if (!skins_.insert(digest_of_skin(rig)).second) return;
    }
    LintJob job = job_;
    job.clips.emplace();
    std::vector<std::string> left_out;
    for (std::size_t i = 0; i < rig.clips.size(); ++i) {
      const bool is_listed = i < usual_.clips.size() && usual_.clips[i].name == rig.clips[i].name;
      if (is_listed && (!job_.clips || std::ranges::binary_search(*job_.clips, i))) job.clips->push_back(i);
      if (!is_listed && !job_.clips) left_out.push_back(rig.clips[i].name);
    }
    RigResult other = lint(rig, job, {pool_});
    if (!left_out.empty()) {
      other.notices.push_back(fmt::format("the {} has other mixes than the {}, so it was linted without {}",
                                          rig.variant.text(), usual_.variant.text(), listed(left_out)));
    }
    add_variant(result_, std::move(other));
  }

  RigResult take() { return std::move(result_); }

 private:
  RigResult lint(const Rig& rig, const LintJob& job, const Workers& workers) {
    RigResult result = lint_rig(rig, job, workers);
    if (rig.variant.kind == Variant::Kind::scene) mark_namesakes_of_earlier_scenes(rig, result.findings);
    keep_own_findings(rig, result.findings);
    if (rig.variant.kind == Variant::Kind::skin) mesh_faults_.sift(result.findings);
    use_scene_names(rig, result.findings);
    name_files(rig, *target_.config, result);
    add_fingerprints(rig, repository_path(target_.path, *target_.config), result);
    for (Finding& finding : result.findings) {
      const bool is_in_a_mix = finding.clip_index && rig.clips[*finding.clip_index].mixed_from;
      finding.fixable =
          is_in_a_mix || (is_mended_in_borrowed_mesh(rig, finding) && family_mesh_of(target_, {}).empty())
              ? Fixable::no
              : fixable(finding, edit_kinds_for(rig, finding));
    }
    name_controls(rig, result.findings);
    return result;
  }

  /// Two scenes may each have an Armature of their own.
  void mark_namesakes_of_earlier_scenes(const Rig& rig, std::vector<Finding>& findings) {
    std::vector<bool> is_namesake(rig.nodes.size());
    for (NodeId id = 0; id < rig.nodes.size(); ++id) {
      const Node& node = rig.nodes[id];
      if (node.parent != no_id) continue;
      is_namesake[id] =
          top_nodes_.try_emplace(node_path(rig, id), node.place.index).first->second != node.place.index;
    }
    mark_descendants(rig, is_namesake);
    for (Finding& finding : findings) {
      const NodeId node =
          finding.cause_id.type == ScaleSource::Type::node ? finding.cause_id.index : finding.node_id;
      finding.is_known_by_variant = node < is_namesake.size() && is_namesake[node];
    }
  }

  const Rig& usual_;
  const Target& target_;
  const LintJob& job_;
  ThreadPool& pool_;
  std::set<std::uint64_t> skins_;                   // digests of those that were linted
  std::map<std::string, std::uint32_t> top_nodes_;  // by path: the first one's index in the file
  MeshFaults mesh_faults_;
  RigResult result_;
};

FileResult blank_result(const Target& target, const LintOptions& options) {
  return {.path = path_as_shown(target.path),
          .repository_path = repository_path(target.path, *target.config),
          .fail_on = options.fail_on.value_or(target.config->fail_on)};
}

}  // namespace

FileError file_error(ErrorCode code, std::string_view message) {
  return {std::string(error_code_name(code)), valid_utf8(message)};
}

SettingUse clip_pattern_use(const std::string& pattern, bool matches,
                            std::span<const std::string_view> clips) {
  return {"--clip " + valid_utf8(pattern), matches ? "" : "no such clip" + did_you_mean(pattern, clips),
          true};
}

FileResult lint_prepared(const Rig& rig, const Target& target, const LintOptions& options,
                         const LintScope& scope, const Workers& workers) {
  const RigSettings settings = settings_for(target, options);
  FileResult file = blank_result(target, options);
  file.format = rig.origin().format;
  file.unsimulated = rig.unsimulated;
  file.notices = rig.notices;
  const FoundEngine found = engine_for(target, options);
  file.engine = {found.engine, found.source};
  if (!found.error.empty()) throw InputError(ErrorCode::unreadable, found.error);
  for (const std::string& pattern : options.clips) {
    file.setting_uses.push_back(
        clip_pattern_use(pattern, !find_clips(rig, pattern).empty(), names_of(rig.clips)));
  }

  const std::vector<ActiveCheck> checks = active_checks(rig, settings);
  const LintJob job{.settings = settings,
                    .clips = scope.clips ? scope.clips : clips_to_lint(rig, target, options),
                    .curves = options.curves,
                    .checks = checks};
  const bool is_one_skin = read_options_for(settings).skin && rig.variant.kind == Variant::Kind::skin;
  std::vector<Variant> others = scope.is_one_variant || is_one_skin ? std::vector<Variant>() : rig.variants;
  capacity::require(static_cast<double>(others.size()), variants_in_a_file, "linting each");
  std::erase(others, rig.variant);

  VariantLinter linter(rig, target, job, workers);
  const RigLoader load =
      scope.load || others.empty() ? scope.load : open_rig(*target.files, target.file_to_read());
  for (const Variant& variant : others) {
    try {
      const PreparedRig other = prepare_variant(target, options, load, {.variant = variant.name});
      linter.add(other.rig);
      add_missing(file.unsimulated, other.rig.unsimulated);
      add_missing(file.notices, other.rig.notices);
      // A table is of use if it fits any variant.
      std::ranges::copy_if(other.setting_uses, std::back_inserter(file.setting_uses),
                           [](const SettingUse& use) { return use.unused.empty(); });
    } catch (const InputError& error) {
      fail(error.code(), "in the {}: {}", variant.text(), error.what());
    }
  }
  RigResult result = linter.take();
  file.clips = std::move(result.clips);
  file.findings = std::move(result.findings);
  file.notices.insert(file.notices.end(), result.notices.begin(), result.notices.end());
  apply_waivers(target, checks, !job.clips || scope.stands_for_all, file);
  return file;
}

std::optional<FileResult> lint_file(const Target& target, const LintOptions& options,
                                    const Workers& workers) {
  std::string_view format;
  const auto failed = [&](ErrorCode code, std::string_view message) {
    FileResult file = blank_result(target, options);
    file.format = format;
    file.error = file_error(code, message);
    return file;
  };
  try {
    if (target.refusal) throw InputError(*target.refusal);
    RigLoader load = open_rig(*target.files, target.file_to_read());
    Rig loaded = load(read_options_for(settings_for(target, options)));
    if (loaded.variants.size() < 2) load = nullptr;  // which frees the parsed file
    const PreparedRig prepared = prepare_loaded(target, options, std::move(loaded));
    format = prepared.rig.origin().format;
    const Rig& rig = prepared.rig;
    if (rig.is_engine_scene() && !target.named && !settings_for(target, options).squashes &&
        plays_nothing(rig, target)) {
      return std::nullopt;
    }
    FileResult file = rig.is_engine_scene() ? lint_scene(rig, target, options, workers)
                                            : lint_prepared(rig, target, options, {.load = load}, workers);
    file.setting_uses.insert(file.setting_uses.begin(), prepared.setting_uses.begin(),
                             prepared.setting_uses.end());
    return file;
  } catch (const InputError& error) {
    if (error.code() == ErrorCode::not_a_rig && !target.named) return std::nullopt;
    return failed(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(ErrorCode::too_large, "there is not enough memory to lint it");
  }
}

}  // namespace riglint
