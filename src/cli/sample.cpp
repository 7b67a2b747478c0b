#include <cmath>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/pose_json.hpp"
#include "simulate/timeline.hpp"
#include "support/error.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

const Clip& chosen_clip(const Rig& rig, const SampleArguments& arguments) {
  const std::string& pattern = *arguments.clip;
  const std::vector<std::size_t> matches = find_clips(rig, pattern);
  std::vector<std::string> names;
  if (matches.empty()) {
    for (const Clip& clip : rig.clips) names.push_back(clip.name);
    const std::string hint = did_you_mean(pattern, names);
    fail(ErrorCode::usage, "{}: no clip \"{}\"{}", arguments.file, pattern,
         !hint.empty()   ? hint
         : names.empty() ? "; it has none"
                         : "; it has " + listed(names, 8));
  }
  if (matches.size() > 1) {
    for (const std::size_t index : matches) {
      names.push_back(fmt::format("#{} {}", index, rig.clips[index].name));
    }
    const std::string choices =
        fmt::format("{}: \"{}\" matches {}", arguments.file, pattern, listed(names, 8));
    if (!same_name(rig.clips[matches[0]].name, pattern)) fail(ErrorCode::usage, "{}; name one", choices);
    print_diagnostic(choices + "; taking the first");
  }
  return rig.clips[matches[0]];
}

/// A time is taken literally. A frame is the very moment that `check` samples.
double chosen_time_s(const Clip& clip, const SampleArguments& arguments) {
  if (!std::isfinite(arguments.time_s.value_or(0) + arguments.frame.value_or(0))) {
    fail(ErrorCode::usage, "the time or frame is not a finite number");
  }
  if (!arguments.frame) return arguments.time_s.value_or(clip.start_s);
  const Timeline timeline(clip, arguments.rig.fps);
  const double frame = *arguments.frame;
  const bool is_sampled = frame == std::floor(frame) && frame >= timeline.frame(0) &&
                          frame <= timeline.frame(timeline.size() - 1);
  return is_sampled ? timeline.time_s(timeline.index_of(static_cast<int>(frame))) : frame / timeline.fps();
}

}  // namespace

ExitStatus run_sample(const SampleArguments& arguments) {
  const Rig rig = arguments.rig.load(arguments.file, false);
  for (const std::string& notice : rig.notices) {
    print_diagnostic(fmt::format("{}: {}", arguments.file, notice));
  }
  const Clip* clip = arguments.clip ? &chosen_clip(rig, arguments) : nullptr;
  const double time_s = clip != nullptr ? chosen_time_s(*clip, arguments) : 0;
  // Only the flag counts: a script that asks for the file's pose gets it in any project.
  const Engine engine = arguments.rig.lint_options().settings.engine.value_or(Engine::none);
  print_output(pose_json(rig, sample_pose(rig, clip, time_s, engine)));
  return exit_passed;
}

}  // namespace riglint
