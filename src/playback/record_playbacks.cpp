#include "playback/record_playbacks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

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
struct Shot {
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

void add_shots(const FileResult& file, std::size_t file_index, std::vector<Shot>& shots) {
  std::map<std::pair<std::optional<std::size_t>, std::string_view>, std::size_t> places;
  for (const Finding& finding : file.findings) {
    const auto [place, is_new] = places.try_emplace({finding.clip_index, finding.skin}, shots.size());
    if (is_new) {
      shots.push_back({file_index, finding.skin.empty() ? std::nullopt : std::optional(finding.skin),
                       finding.clip_index});
    }
    shots[place->second].findings.push_back(&finding);
  }
  for (const ClipResult& clip : file.clips) {
    const auto next = places.lower_bound({clip.index, ""});
    if (next == places.end() || next->first.first != clip.index) {
      shots.push_back({file_index, {}, clip.index});
    }
  }
}

/// By severity, then by `worst_files_first`, so that a file is read once for each severity at most.
std::vector<Shot> shots_by_urgency(const RunResult& run) {
  std::vector<Shot> shots;
  for (const std::size_t file : worst_files_first(run)) add_shots(run.files[file], file, shots);
  std::ranges::stable_sort(shots, std::ranges::greater{}, &Shot::urgency);
  return shots;
}

/// Holds one rig at a time.
class Recorder {
 public:
  Recorder(const RunResult& run, std::span<const Target> targets, const LintOptions& options,
           ThreadPool& pool)
      : run_(run), options_(options), pool_(pool) {
    for (const Target& target : targets) targets_[valid_utf8(path_text(target.path))] = &target;
  }

  [[nodiscard]] bool has_room_for(const Shot& shot) const {
    return spent_ < run_budget && (shot.urgency() > 0 || spent_on_sound_ < sound_plot_budget);
  }

  /// The shots share a file and a skin.
  void record(std::span<const Shot> shots) {
    Playback& playback = playbacks_[shots.front().file];
    if (!playback.failure.empty()) return;
    try {
      load(shots.front());
      std::vector<Recording> recordings(shots.size());
      pool_.for_each(shots.size(), [&](std::size_t i) { recordings[i] = record_one(shots[i]); });
      for (std::size_t i = 0; i < shots.size(); ++i) {
        const std::size_t weight = weight_of(recordings[i]);
        spent_ += weight;
        spent_on_sound_ += shots[i].urgency() == 0 ? weight : 0;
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
  void load(const Shot& shot) {
    const bool same_skin = shot.skin ? rig_.skin == shot.skin : has_usual_skin_;
    if (facts_ && file_ == shot.file && same_skin) return;
    facts_.reset();
    const auto target = targets_.find(run_.files[shot.file].path);
    if (target == targets_.end()) fail(ErrorCode::unreadable, "it was linted by another run");
    settings_ = settings_for(*target->second, options_);
    const std::optional<std::string> usual = settings_.skin == every_skin ? std::nullopt : settings_.skin;
    rig_ = prepare_rig(*target->second, options_, {.skin = shot.skin ? shot.skin : usual}).rig;
    facts_ = std::make_unique<RigFacts>(rig_);
    file_ = shot.file;
    has_usual_skin_ = !shot.skin;
  }

  [[nodiscard]] Recording record_one(const Shot& shot) const {
    if (shot.clip_index >= rig_.clips.size()) fail(ErrorCode::unreadable, "it changed while it was linted");
    ClipRun run(*facts_, shot.clip_index, settings_.fps, pool_);
    const std::size_t budget = shot.urgency() > 0                       ? clip_budget
                               : spent_on_sound_ < sound_picture_budget ? clip_budget / 2
                                                                        : 0;
    return record_clip(run, settings_, shot.findings, budget);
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

std::vector<std::size_t> worst_files_first(const RunResult& run) {
  std::vector<std::tuple<int, double, std::size_t>> ranks;
  for (const FileResult& file : run.files) {
    std::pair<int, double> worst{file.error ? 4 : 0, 0};
    for (const Finding& finding : file.findings) {
      if (finding.quiet) continue;
      // Past a hundred times, a limit is only there to pass over rounding noise.
      const double limit = magnitude(finding.unit, finding.limit);
      const double excess = limit > 0 ? std::min(100.0, magnitude(finding) / limit) : 1;
      worst = std::max(worst, {1 + static_cast<int>(finding.severity), std::round(100 * excess)});
    }
    ranks.emplace_back(-worst.first, -worst.second, ranks.size());
  }
  std::ranges::sort(ranks);
  std::vector<std::size_t> order;
  order.reserve(ranks.size());
  for (const auto& rank : ranks) order.push_back(std::get<2>(rank));
  return order;
}

void record_playbacks(RunResult& run, std::span<const Target> targets, const LintOptions& options,
                      ThreadPool& pool) {
  const std::vector<Shot> shots = shots_by_urgency(run);
  Recorder recorder(run, targets, options, pool);
  for (std::span<const Shot> left = shots; !left.empty() && recorder.has_room_for(left.front());) {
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
