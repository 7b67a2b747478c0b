#include "checks/advice/advice.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

class Adviser final : public ClipCheck {
 public:
  Adviser(ClipRun& run, const Limits& limits, Advise advise) : run_(run), limits_(limits), advise_(advise) {}

  void observe(Frame& /*frame*/) override {}
  Outcome finish() override { return advise_(Performance::of(run_), limits_); }

 private:
  ClipRun& run_;
  const Limits& limits_;
  Advise advise_;
};

}  // namespace

Performance& Performance::of(ClipRun& run) {
  if (!run.shared_work.has_value()) run.shared_work = std::make_shared<Performance>(run);
  return *std::any_cast<std::shared_ptr<Performance>&>(run.shared_work);
}

const Bodies& Performance::bodies() { return bodies_ ? *bodies_ : bodies_.emplace(run, drawings); }

const std::vector<Action>& Performance::actions() {
  if (actions_) return *actions_;
  actions_.emplace();
  for (Path& path : trace_paths(run, drawings, bodies())) {
    Action& action = actions_->emplace_back(Action{.path = std::move(path)});
    action.landings = find_landings(run.rig, drawings, action.path);
    action.take_offs = find_take_offs(run.rig, drawings, action.path);
  }
  return *actions_;
}

void Notes::add(Finding note) {
  note.severity = Severity::note;
  const auto [entry, is_new] = notes_.try_emplace({note.cause_id, note.kind}, note);
  if (is_new) return;
  Finding& kept = entry->second;
  std::vector<FrameRange> frames = std::move(kept.frames);
  frames.insert(frames.end(), note.frames.begin(), note.frames.end());
  const double gain = magnitude(note) / magnitude(kept) - 1;
  if (gain > 1e-4 || (gain > -1e-4 && note.node < kept.node)) kept = std::move(note);
  kept.frames = std::move(frames);
}

void Notes::add(Finding note, const Path& path, std::size_t first, std::size_t last) {
  for (std::size_t i = first; i <= last; ++i) note.frames.push_back(path.stances[i].frames);
  add(std::move(note));
}

Outcome Notes::outcome() && {
  Outcome outcome;
  for (auto& [key, note] : notes_) {
    merge_frames(note.frames);
    outcome.findings.push_back(std::move(note));
  }
  return outcome;
}

std::string why_no_actions(Performance& performance) {
  if (performance.run.facts.has_geometry()) return "";
  const std::vector<Action>& actions = performance.actions();
  const bool sizeless = std::ranges::any_of(actions, [](const Action& a) { return a.path.height == 0; });
  return sizeless ? "no mesh or skeleton to give it a size; lint the mesh's file with --clips-from this one"
                  : "";
}

std::string cause_text(const Finding& note) {
  return (note.cause_id.type == ScaleSource::Type::node ? "the scale of" : "the " + note.cause_type) + " " +
         note.cause;
}

std::unique_ptr<ClipCheck> start_advising(ClipRun& run, const Limits& limits, Advise advise) {
  return std::make_unique<Adviser>(run, limits, advise);
}

}  // namespace riglint
