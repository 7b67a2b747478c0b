// A check is a value: its words, limits, kinds of finding and the functions that run it. Lint plays each clip
// once and shows every frame to every check, so that posing and skinning are shared.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"
#include "simulate/engine.hpp"

namespace riglint {

class ClipRun;
class Frame;
class Islands;
class RigFacts;
class Snapshot;
class ThreadPool;

/// A number that `riglint.toml` can set under `[checks.ID]`. None is negative.
struct Limit {
  std::string_view name;
  double default_value;
  std::string_view meaning;
  std::string_view rises_with;  // another limit, which this one never falls below unless it is set itself
};

/// One check's limits for one file, by name.
using Limits = std::map<std::string_view, double>;

struct Outcome {
  std::vector<Finding> findings;
  std::string skipped_because;  // where all or part of the check could not run
};

/// One check at work on one clip. It sees each frame in order, and keeps numbers, never vertices.
class ClipCheck {
 public:
  virtual ~ClipCheck() = default;
  virtual void observe(Frame& frame) = 0;
  virtual Outcome finish() = 0;
  /// Whether it must see a clip that only moves and turns nodes, and skews none past this angle. Where no
  /// check must, no frame is posed.
  [[nodiscard]] virtual bool needs_rigid_frames(double /*most_skew_deg*/) const { return true; }
};

/// A rig and its chosen clips, for a check that compares one with another. It makes a `ClipRun` of each clip
/// that it needs.
struct RigRun {
  const RigFacts& facts;
  std::span<const std::size_t> clips;
  std::optional<double> fps;  // replaces each clip's own
  ThreadPool& pool;
  const Islands& islands;  // for an `Excerpt`, which in a large scene is cheaper
};

/// Checks that `--select` and `--ignore` can name together.
struct CheckGroup {
  std::string_view name;
  std::string_view heading;  // in `riglint explain`
  /// Its findings are all notes, so a note fails its check, and takes a severity that the configuration sets.
  bool notes_count = false;
};

inline constexpr CheckGroup default_group{"default", "Checks"};
inline constexpr CheckGroup advice_group{"advice", "Advice, with --select advice or by id", true};

/// What the HTML report's picture picks out, beside the finding's node and its cause's pivot. A kind with a
/// second pose always has its part picked out, in both poses.
enum class Highlight : std::uint8_t { nothing, part, part_and_axes, vertices };

/// A picture with vertices of its own, and how far it is from the file's, as a share of the height.
struct OtherPicture {
  std::shared_ptr<Snapshot> snapshot;  // null for a frame that has none
  double apart_share = 0;
};

/// Another picture of the same clip, which a finding measures the file's against.
struct SecondPose {
  std::string label;  // for the legend: "In Unreal"
  std::function<void(double time_s, Snapshot& out)> take;
  std::function<OtherPicture(int frame)> show;  // in place of `take`, where it is no pose of the rig
};

/// Reads a finding's own number, in its unit, on any frame of its clip.
struct Gauge {
  std::string label;  // for the plot: "Skew of Hand"
  std::function<double(Frame& frame)> read;
  bool is_limited_throughout = true;  // else the limit holds only on the finding's frames
};

/// Which of the repairs of `riglint fix` answers a kind of finding.
enum class RepairKind : std::uint8_t {
  none,
  skin,
  rest_frame,
  wrap,
  double_scale,
  drift,
  held,
  overshoot,
  seam,
  pivot,
  shear,
  rest_keys
};

/// One way to fail a check.
struct FindingKind {
  std::string_view name;
  std::string_view meaning;
  std::string_view curve;  // the one that measures it, if any
  Highlight highlight = Highlight::part;
  bool message_names_affected = false;  // so the text report does not list them again
  bool is_measured_in_clips = false;    // a fault of the rig, which is as large as its clips make it
  bool once_per_file = false;           // only the file's worst is kept
  std::string_view displacement_words = "it moves the picture by";
  bool chains = false;  // a cause below another in the same clip is told with it
  /// The HTML report draws it over the file's pose, and plots how far apart they are. The run must outlive
  /// it.
  SecondPose (*second_pose)(const ClipRun& run, const Finding& finding) = nullptr;
  /// The HTML report plots it in the place of `curve`, which is the whole rig's. The run and the finding must
  /// outlive it. Null for a number that belongs to one event, such as a landing's speed.
  Gauge (*gauge)(const ClipRun& run, const Limits& limits, const Finding& finding) = nullptr;
  RepairKind repair = RepairKind::none;
  /// It is a fault of how a file is imported, and so the same one whichever clip and node show it most.
  bool is_of_import_settings = false;
};

/// A level drawn across a plot.
struct LimitLine {
  double value = 0;
  std::string label;
};

/// A number per frame that a check adds to `ClipRun::curves` and reports plot.
struct CheckCurve {
  std::string_view name;   // in the JSON report
  std::string_view label;  // in lower case
  std::string_view unit;   // as `Finding::unit`, or "area"
  bool per_view = false;   // see `view_key`
  /// The text report draws it under the check's findings, so a clip that has measured it keeps its curves.
  bool under_findings = false;
  /// Fills it on demand. Null for one that the check fills as it observes.
  void (*measure)(ClipRun& run) = nullptr;
  /// Called once the curve is filled.
  std::vector<LimitLine> (*lines)(const ClipRun& run, const Limits& limits) = nullptr;
};

/// All there is to a check. Help, `explain`, the configuration, the reports and their plots come from this.
struct Check {
  std::string_view id;
  std::string_view summary;  // one line
  std::string_view what;
  std::string_view why;
  std::string_view fix;
  std::span<const Limit> limits;
  std::initializer_list<FindingKind> kinds;
  std::span<const CheckCurve> curves;
  const CheckGroup* group = &default_group;
  bool checks_rest_pose = false;
  /// What it finds of one cause does not depend on figures out of that cause's reach. In a large scene it is
  /// then started for each group of islands, so that a finding costs no more than its own figures.
  bool judges_apart = false;
  /// Why it has nothing to say of this rig, if so. It is then left out, unless it was selected by its id.
  std::string (*idle_because)(const Rig& rig, Engine engine) = nullptr;
  /// A check has either or both. Where `check_rig` is skipped, it is skipped in every clip.
  std::unique_ptr<ClipCheck> (*start)(ClipRun& run, const Limits& limits) = nullptr;
  Outcome (*check_rig)(const RigRun& run, const Limits& limits) = nullptr;
};

/// For `Check::start`.
template <typename Worker>
std::unique_ptr<ClipCheck> start_check(ClipRun& run, const Limits& limits) {
  return std::make_unique<Worker>(run, limits);
}

}  // namespace riglint
