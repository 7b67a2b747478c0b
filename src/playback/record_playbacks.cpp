#include "playback/record_playbacks.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

#include "checks/registry.hpp"
#include "playback/record_clip.hpp"
#include "playback/sprites.hpp"
#include "project/prepare_variant.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

// Weights, as `weight_of` counts them. Each takes about two bytes of the report.
constexpr std::size_t run_budget = 8'000'000;
constexpr std::size_t clip_budget = 300'000;
/// Clips with nothing to show are drawn, and then only plotted, while they have taken less than this.
constexpr std::size_t sound_picture_budget = 600'000;
constexpr std::size_t sound_plot_budget = 1'500'000;
/// They must not take long either: a sound rig is the usual one. See `Recorder::work_of`.
constexpr std::size_t sound_work_budget = 1'200'000;
/// Past those bounds, so many clips with quiet notes still get their worst frame and a few more.
constexpr std::size_t most_glimpses = 30;
constexpr std::size_t glimpse_budget = 12'000;
/// What a frame costs however few its triangles, in triangles.
constexpr std::size_t frame_work = 500;
/// Area is the dearest plot, and beside most findings it is only background.
constexpr std::size_t most_faulty_clips_with_every_plot = 50;
/// Clips recorded between two looks at the budget. It is fixed, so that threads do not change the report.
constexpr std::size_t clips_at_once = 4;

/// An accepted finding is in the baseline, or waived.
enum class Urgency : std::uint8_t { sound, quiet, accepted, note, warning, error };

/// A clip to record.
struct ClipRequest {
  std::size_t file;
  std::optional<std::string> variant;  // none for the one that the settings choose
  std::optional<std::size_t> clip_index;
  std::vector<const Finding*> findings;  // worst first
  Urgency urgency = Urgency::sound;

  [[nodiscard]] bool has_fault() const { return urgency > Urgency::quiet; }
};

Urgency urgency_of(const Finding& finding, bool is_accepted) {
  if (finding.quiet) return Urgency::quiet;
  if (is_accepted) return Urgency::accepted;
  return finding.severity == Severity::error     ? Urgency::error
         : finding.severity == Severity::warning ? Urgency::warning
                                                 : Urgency::note;
}

void add_requests(const FileResult& file, std::size_t file_index, std::vector<ClipRequest>& requests) {
  std::map<std::pair<std::optional<std::size_t>, std::string_view>, std::size_t> places;
  const auto add = [&](const Finding& finding, bool is_accepted) {
    const auto [place, is_new] = places.try_emplace({finding.clip_index, finding.variant()}, requests.size());
    if (is_new) {
      requests.push_back({file_index,
                          finding.variant().empty() ? std::nullopt : std::optional(finding.variant()),
                          finding.clip_index});
    }
    ClipRequest& request = requests[place->second];
    request.findings.push_back(&finding);
    request.urgency = std::max(request.urgency, urgency_of(finding, is_accepted));
  };
  for (const Finding& finding : file.findings) add(finding, false);
  for (const Finding& finding : file.baselined) add(finding, true);
  for (const Waived& waived : file.waived) add(waived.finding, true);
  for (const ClipResult& clip : file.clips) {
    const auto next = places.lower_bound({clip.index, ""});
    if (next == places.end() || next->first.first != clip.index) {
      requests.push_back({file_index, {}, clip.index});
    }
  }
}

/// By severity, then by `worst_files_first`, so that a file is read once for each severity at most.
std::vector<ClipRequest> requests_by_urgency(const RunResult& run) {
  std::vector<ClipRequest> requests;
  for (const std::size_t file : worst_files_first(run)) add_requests(run.files[file], file, requests);
  std::ranges::stable_sort(requests, std::ranges::greater{}, &ClipRequest::urgency);
  return requests;
}

/// Holds one rig at a time.
class Recorder {
 public:
  Recorder(const RunResult& run, std::span<const Target> targets, const LintOptions& options,
           std::size_t budget, Album& album, ThreadPool& pool)
      : run_(run), options_(options), budget_(budget), album_(album), pool_(pool) {
    for (const Target& target : targets) targets_[valid_utf8(path_text(target.path))] = &target;
  }

  [[nodiscard]] bool has_room_for(const ClipRequest& request) const {
    return spent_ < budget_ && (request.has_fault() || spent_on_sound_ < sound_plot_budget);
  }

  /// The requests share a file and a variant.
  void record(std::span<const ClipRequest> requests) {
    Playback& playback = playbacks_[requests.front().file];
    if (!playback.failure.empty()) return;
    try {
      load(requests.front());
      std::vector<Recording> recordings(requests.size());
      std::vector<RecordingDetail> details;
      details.reserve(requests.size());
      for (const ClipRequest& request : requests) details.push_back(allow(request));
      pool_.for_each(requests.size(), [&](std::size_t i) {
        ClipRun run(*facts_, requests[i].clip_index, settings_.fps, pool_);
        run.curves = curves_at_hand(requests[i]);
        recordings[i] = record_clip(run, settings_, requests[i].findings, details[i]);
      });
      for (std::size_t i = 0; i < requests.size(); ++i) {
        const std::size_t weight = weight_of(recordings[i]);
        spent_ += weight;
        spent_on_sound_ += requests[i].has_fault() ? 0 : weight;
        playback.recordings.push_back(std::move(recordings[i]));
      }
    } catch (const InputError& error) {
      playback.failure = valid_utf8(error.what());
    } catch (const std::bad_alloc&) {
      playback.failure = "there is not enough memory to draw it";
    }
  }

  /// Gives their images to the recordings of the rig in hand.
  void illustrate() {
    std::vector<Recording>& made = playbacks_[file_].recordings;
    std::vector<Recording*> waiting;
    for (; illustrated_ < made.size(); ++illustrated_) waiting.push_back(&made[illustrated_]);
    album_.illustrate(waiting, files_);
  }

  Playback take(std::size_t file) { return std::move(playbacks_[file]); }

 private:
  void load(const ClipRequest& request) {
    const bool same_variant = request.variant ? rig_.variant.name == request.variant : has_usual_variant_;
    if (facts_ && file_ == request.file && same_variant) return;
    illustrate();
    facts_.reset();
    const auto target = targets_.find(run_.files[request.file].path);
    if (target == targets_.end()) fail(ErrorCode::unreadable, "it was linted by another run");
    settings_ = settings_for(*target->second, options_);

    const Target& file = *target->second;
    const ReadOptions usual = read_options_for(settings_);
    const bool is_named_skin =
        usual.skin && !request.findings.empty() && !request.findings.front()->skin.empty();
    rig_ =
        prepare_variant(file, options_, open_rig(*file.files, file.file_to_read()),
                        request.variant && !is_named_skin ? ReadOptions{.variant = request.variant} : usual)
            .rig;
    facts_ = std::make_unique<RigFacts>(rig_, settings_.roles(), settings_.engine.value_or(Engine::none));
    file_ = request.file;
    files_ = &*file.files;
    illustrated_ = playbacks_[file_].recordings.size();
    has_usual_variant_ = !request.variant;
  }

  [[nodiscard]] const ClipResult* result_of(const ClipRequest& request) const {
    const std::vector<ClipResult>& clips = run_.files[request.file].clips;
    const auto found =
        std::ranges::lower_bound(clips, request.clip_index.value_or(no_id), {}, &ClipResult::index);
    return found != clips.end() && found->index == request.clip_index ? &*found : nullptr;
  }

  /// Triangles, over all of its frames. A count, unlike a clock, gives the same report every time.
  [[nodiscard]] std::size_t work_of(const ClipRequest& request) const {
    std::size_t work = frame_work;
    for (const std::uint32_t part : facts_->drawn_parts()) {
      work += rig_.meshes[rig_.parts[part].mesh].triangles.size();
    }
    const ClipResult* clip = result_of(request);
    return work * (clip != nullptr ? clip->frames : 1);
  }

  RecordingDetail allow(const ClipRequest& request) {
    if (request.clip_index >= rig_.clips.size()) {
      fail(ErrorCode::unreadable, "it changed while it was linted");
    }
    if (request.has_fault()) {
      return {std::min(clip_budget, budget_ / clips_at_once),
              ++faulty_clips_ <= most_faulty_clips_with_every_plot};
    }
    const bool has_time = work_on_sound_ < sound_work_budget;
    if (has_time) work_on_sound_ += work_of(request);
    if (has_time && spent_on_sound_ < sound_picture_budget) return {clip_budget / 2, true};
    return {!request.findings.empty() && ++glimpses_ <= most_glimpses ? glimpse_budget : 0, has_time};
  }

  /// Those on demand that the lint has measured already. With several variants, they may be another's.
  [[nodiscard]] Curves curves_at_hand(const ClipRequest& request) const {
    Curves curves;
    const ClipResult* clip = result_of(request);
    if (clip == nullptr || rig_.variants.size() > 1) return curves;
    for (const auto& [check, curve] : all_curves()) {
      for (const std::string& key : keys_of(*curve)) {
        if (curve->measure != nullptr && clip->curves.contains(key)) curves[key] = clip->curves.at(key);
      }
    }
    return curves;
  }

  const RunResult& run_;
  const LintOptions& options_;
  std::size_t budget_;
  Album& album_;
  ThreadPool& pool_;
  std::map<std::string, const Target*> targets_;
  std::map<std::size_t, Playback> playbacks_;
  std::size_t spent_ = 0;
  std::size_t spent_on_sound_ = 0;
  std::size_t work_on_sound_ = 0;
  std::size_t faulty_clips_ = 0;
  std::size_t glimpses_ = 0;

  std::size_t file_ = 0;
  const Files* files_ = nullptr;
  std::size_t illustrated_ = 0;  // of its recordings
  bool has_usual_variant_ = false;
  RigSettings settings_;
  Rig rig_;
  std::unique_ptr<RigFacts> facts_;
};

void record_within(RunResult& run, std::span<const Target> targets, const LintOptions& options,
                   std::size_t budget, Album& album, ThreadPool& pool) {
  const std::vector<ClipRequest> requests = requests_by_urgency(run);
  Recorder recorder(run, targets, options, budget, album, pool);
  for (std::span<const ClipRequest> left = requests; !left.empty() && recorder.has_room_for(left.front());) {
    std::size_t count = 1;
    while (count < std::min(left.size(), clips_at_once) && left[count].file == left.front().file &&
           left[count].variant == left.front().variant) {
      ++count;
    }
    recorder.record(left.first(count));
    left = left.subspan(count);
  }
  recorder.illustrate();
  for (std::size_t i = 0; i < run.files.size(); ++i) {
    run.files[i].playback = std::make_shared<Playback>(recorder.take(i));
  }
}

}  // namespace

void record_playbacks(RunResult& run, std::span<const Target> targets, const LintOptions& options,
                      ThreadPool& pool) {
  Album album;
  record_within(run, targets, options, run_budget, album, pool);
}

std::shared_ptr<const Playback> record_findings(std::vector<Finding> findings, const Target& target,
                                                const LintOptions& options, std::size_t budget, Album& album,
                                                ThreadPool& pool) {
  RunResult run;
  FileResult& file = run.files.emplace_back();
  file.path = valid_utf8(path_text(target.path));
  file.findings = std::move(findings);
  record_within(run, {&target, 1}, options, budget, album, pool);
  return file.playback;
}

}  // namespace riglint
