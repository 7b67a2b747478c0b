#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "checks/advice/landings.hpp"
#include "checks/check.hpp"

namespace riglint {

/// A body's path, and what happens on it.
struct Action {
  Path path;
  std::vector<Landing> landings;
  std::vector<TakeOff> take_offs;
};

/// What all advice on one clip shares. Each part is worked out once, when it is first asked for.
class Performance {
 public:
  static Performance& of(ClipRun& run);
  explicit Performance(const ClipRun& clip_run) : run(clip_run), drawings(clip_run) {}

  const ClipRun& run;
  const Drawings drawings;

  const Bodies& bodies();
  const std::vector<Action>& actions();

 private:
  std::optional<Bodies> bodies_;
  std::optional<std::vector<Action>> actions_;
};

/// One check's notes on one clip: the worst of each cause and kind, with the frames of them all.
class Notes {
 public:
  void add(Finding note);
  /// The same, on a path's stances from `first` to `last`.
  void add(Finding note, const Path& path, std::size_t first, std::size_t last);
  Outcome outcome() &&;

 private:
  std::map<std::pair<ScaleSource, std::string>, Finding> notes_;
};

/// Why a clip's landings and take-offs cannot be looked for, or nothing.
std::string why_no_actions(Performance& performance);

/// "the scale of Body", or "the deformer landing".
std::string cause_text(const Finding& note);

using Advise = Outcome (*)(Performance& performance, const Limits& limits);
std::unique_ptr<ClipCheck> start_advising(ClipRun& run, const Limits& limits, Advise advise);

/// For `Check::start`. Advice reads a clip as a whole, and not frame by frame.
template <Advise advise>
std::unique_ptr<ClipCheck> start_advice(ClipRun& run, const Limits& limits) {
  return start_advising(run, limits, advise);
}

}  // namespace riglint
