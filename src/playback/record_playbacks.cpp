#include "playback/record_playbacks.hpp"

#include <algorithm>
#include <map>

#include "playback/record_clip.hpp"
#include "project/prepare.hpp"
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
/// Clips recorded between two looks at the budget. It is fixed, so that threads do not change the report.
constexpr std::size_t clips_at_once = 4;

/// A clip to record.
struct ClipRequest {
  std::size_t file;
  std::optional<std::string> skin;  // none for the one that the settings choose
  std::optional<std::size_t> clip_index;
  std::vector<const Finding*> findings;  // worst first

  /// Zero where it has no finding, or only quiet notes.
  [[nodiscard]] int urgency() const {
    int most = 0;
    for (const Finding* finding : findings) {
      most = std::max(most, finding->quiet ? 0 : 1 + static_cast<int>(finding->severity));
    }
    return most;
  }
};

void add_requests(const FileResult& file, std::size_t file_index, std::vector<ClipRequest>& requests) {
  std::map<std::pair<std::optional<std::size_t>, std::string_view>, std::size_t> places;
  for (const Finding& finding : file.findings) {
    const auto [place, is_new] = places.try_emplace({finding.clip_index, finding.skin}, requests.size());
    if (is_new) {
      requests.push_back({file_index, finding.skin.empty() ? std::nullopt : std::optional(finding.skin),
                          finding.clip_index});
    }
    requests[place->second].findings.push_back(&finding);
  }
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
           ThreadPool& pool)
      : run_(run), options_(options), pool_(pool) {
    for (const Target& target : targets) targets_[valid_utf8(path_text(target.path))] = &target;
  }

  [[nodiscard]] bool has_room_for(const ClipRequest& request) const {
    return spent_ < run_budget && (request.urgency() > 0 || spent_on_sound_ < sound_plot_budget);
  }

  /// The requests share a file and a skin.
  void record(std::span<const ClipRequest> requests) {
    Playback& playback = playbacks_[requests.front().file];
    if (!playback.failure.empty()) return;
    try {
      load(requests.front());
      std::vector<Recording> recordings(requests.size());
      pool_.for_each(requests.size(), [&](std::size_t i) { recordings[i] = record_one(requests[i]); });
      for (std::size_t i = 0; i < requests.size(); ++i) {
        const std::size_t weight = weight_of(recordings[i]);
        spent_ += weight;
        spent_on_sound_ += requests[i].urgency() == 0 ? weight : 0;
        playback.recordings.push_back(std::move(recordings[i]));
      }
    } catch (const InputError& error) {
      playback.failure = valid_utf8(error.what());
    } catch (const std::bad_alloc&) {
      playback.failure = "there is not enough memory to draw it";
    }
  }

  Playback take(std::size_t file) { return std::move(playbacks_[file]); }

 private:
  void load(const ClipRequest& request) {
    const bool same_skin = request.skin ? rig_.skin == request.skin : has_usual_skin_;
    if (facts_ && file_ == request.file && same_skin) return;
    facts_.reset();
    const auto target = targets_.find(run_.files[request.file].path);
    if (target == targets_.end()) fail(ErrorCode::unreadable, "it was linted by another run");
    settings_ = settings_for(*target->second, options_);
    const std::optional<std::string> usual = settings_.skin == every_skin ? std::nullopt : settings_.skin;
    rig_ = prepare_rig(*target->second, options_, {.skin = request.skin ? request.skin : usual}).rig;
    facts_ = std::make_unique<RigFacts>(rig_, settings_.roles(), settings_.engine.value_or(Engine::none));
    file_ = request.file;
    has_usual_skin_ = !request.skin;
  }

  [[nodiscard]] Recording record_one(const ClipRequest& request) const {
    if (request.clip_index >= rig_.clips.size()) {
      fail(ErrorCode::unreadable, "it changed while it was linted");
    }
    ClipRun run(*facts_, request.clip_index, settings_.fps, pool_);
    const std::size_t budget = request.urgency() > 0                    ? clip_budget
                               : spent_on_sound_ < sound_picture_budget ? clip_budget / 2
                                                                        : 0;
    return record_clip(run, settings_, request.findings, budget);
  }

  const RunResult& run_;
  const LintOptions& options_;
  ThreadPool& pool_;
  std::map<std::string, const Target*> targets_;
  std::map<std::size_t, Playback> playbacks_;
  std::size_t spent_ = 0;
  std::size_t spent_on_sound_ = 0;

  std::size_t file_ = 0;
  bool has_usual_skin_ = false;
  RigSettings settings_;
  Rig rig_;
  std::unique_ptr<RigFacts> facts_;
};

}  // namespace

void record_playbacks(RunResult& run, std::span<const Target> targets, const LintOptions& options,
                      ThreadPool& pool) {
  const std::vector<ClipRequest> requests = requests_by_urgency(run);
  Recorder recorder(run, targets, options, pool);
  for (std::span<const ClipRequest> left = requests; !left.empty() && recorder.has_room_for(left.front());) {
    std::size_t count = 1;
    while (count < std::min(left.size(), clips_at_once) && left[count].file == left.front().file &&
           left[count].skin == left.front().skin) {
      ++count;
    }
    recorder.record(left.first(count));
    left = left.subspan(count);
  }
  for (std::size_t i = 0; i < run.files.size(); ++i) {
    run.files[i].playback = std::make_shared<Playback>(recorder.take(i));
  }
}

}  // namespace riglint
