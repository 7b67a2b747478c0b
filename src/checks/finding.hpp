// A finding is plain data: one fault, in a headline and a few details, with the numbers behind them. Reports,
// baselines and repairs all start from it, and it can be written to a file and read back without its rig.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/remedy.hpp"
#include "rig/clip.hpp"
#include "rig/node.hpp"
#include "simulate/pose.hpp"

namespace riglint {

enum class Severity : std::uint8_t { note, warning, error };

std::string_view severity_name(Severity severity);
std::optional<Severity> severity_named(std::string_view name);

/// Why a finding is less grave than its limits alone would make it: it cannot be seen, or it may be meant.
struct Mitigation {
  Severity at_most = Severity::error;
  std::string_view because;  // follows "but"
  /// It is part of the verdict by limits, so it holds at once, and `severity_by = "limits"` does not undo it.
  bool is_firm = false;
};

/// One fact beside a finding's headline. A report can give each a line, or join them into one sentence, so
/// its text must stand by itself after its label.
struct Detail {
  /// In the order in which they are told.
  enum class Kind : std::uint8_t {
    scale,         // the cause's: "(1.24, 0.65)"
    change,        // of that scale over the clip: "from (1, 1) to (1.2, 1.2)"
    evidence,      // the numbers that show what the headline says
    frame,         // on which the value was measured: "frame 6"
    frames,        // over which it was: "frames 4 and 12"
    share,         // where several causes add up
    pivot,         // where the cause's is: "0.5 above the contact"
    reason,        // how it comes about
    remark,        // anything else that a check has to say
    consequence,   // what the player sees
    excuse,        // a firm mitigation's reason
    most_seen,     // the frame that shows it best, where that is not the worst by value
    namesake,      // which of several nodes of one name is meant
    displacement,  // how far it moves the picture
    mitigation,    // why it is less grave than its limits make it
    aside,         // what has no bearing on the verdict
    trace,         // what drives the cause in the artist's scene
    baseline,      // the known finding that it has outgrown
  };

  Kind kind;
  std::string text;
};

/// "most-seen". The names are public: they are a report's `details[].kind`.
std::string_view detail_name(Detail::Kind kind);
std::optional<Detail::Kind> detail_named(std::string_view name);
/// What stands before it on a line of its own. One word, where one will do.
std::string_view detail_label(Detail::Kind kind);

/// Whether `riglint fix` will try to repair a finding. What may be meant, it tries only with --all.
enum class Fixable : std::uint8_t { no, with_all, yes };

/// 1 measured a scene as a whole. 2 measures each figure against its own floor, and counts sockets.
constexpr int by_figure_measure = 2;
constexpr int latest_measure = by_figure_measure;

/// Where a borrowed clip is written. Its name in the rig depends on the other clip files, and this does not.
struct ClipSource {
  std::string file;             // as the user would type it; empty for a clip of the rig's own
  std::string repository_path;  // the same, as CI systems know it
  std::string name;             // in that file
  int namesakes_before = 0;     // in that file
};

/// A line of a file other than the rig's own.
struct Location {
  std::string file;  // as the user would type it; empty for none
  std::string repository_path;
  int line = 0;  // 0 where the file has none that people edit
};

/// What a finding's value was measured on, where its node does not say, so that a gauge can follow the same.
struct Subject {
  std::uint32_t part = no_id;     // for a figure: any part of it
  std::uint32_t contact = no_id;  // for a declared one
  NodeId node = no_id;
  std::vector<ScaleSource> repeats;  // for a scale applied twice: those that apply it again
  Vec3 axis{0.0};                    // and along which axis, in the space of the finding's node
  std::vector<Vec3f> vertices;       // for a fault of a skin: those of `part`, by their place in its mesh
};

/// One fault: a cause, a check, a kind and a clip, however many nodes and frames it touches. It needs no rig
/// to be read.
struct Finding {
  std::string check;
  std::string kind;
  Severity severity = Severity::warning;
  /// A note about something that is most likely meant, or unseen. Only the JSON report has these unasked.
  bool quiet = false;
  /// Checks give `severity` by their limits, and this beside it through `mitigate`. Lint applies it.
  Mitigation mitigation;

  std::optional<std::size_t> clip_index;  // none for the rest pose
  std::string clip;
  ClipSource clip_source;
  std::string skin;   // the one in which it is worst, where the rig has skins
  std::string scene;  // the same, where the file has several scenes
  /// An earlier scene has another node at the cause's path, or an earlier skin another mesh there, so only
  /// that name tells the faults apart.
  bool is_known_by_variant = false;

  std::string cause;  // the node, deformer, constraint or morph whose scale must change
  std::string cause_type;
  std::string cause_path;
  int line = 0;       // of the cause, where the rig's own file has lines that people edit
  Location edit_at;   // where what must change is in another file
  int keys_line = 0;  // of the keys at fault, where `line` or `edit_at` gives only their node or their clip
  std::string node;   // where the fault shows most
  std::vector<std::string> affected;
  /// These hold only in the rig that was linted.
  Place cause_place;
  Place edit_place;  // the clip's, where the cause's keys are in another file; else the cause's
  ScaleSource cause_id;
  NodeId node_id = no_id;
  Subject subject;
  std::size_t other_clip_index = 0;  // where the fault takes two clips

  std::vector<FrameRange> frames;
  int worst_frame = 0;
  double value = 0;
  std::optional<double> value_elsewhere;  // a larger one, in a skin or scene where it shows less
  double limit = 0;
  /// The first of the measures that gives this value. A value stored by an earlier one cannot be compared
  /// with it.
  int measure_version = 1;
  /// How far it moves the picture on its worst frame, as a share of the height. None where there is no mesh.
  std::optional<double> displacement;
  std::string unit;  // "degrees", "ratio", "length", "share" of the height, or a plain count's noun

  /// What is wrong, in a clause that stands by itself: "the scale of Torso skews Arm by 34.7°".
  std::string headline;
  std::vector<Detail> details;   // in the order of their kinds
  std::vector<Remedy> remedies;  // best first; advice has only its sentence
  std::string fix;               // the best of them, in words
  std::vector<std::string> other_fixes;
  std::string fingerprint;
  /// The instanced scene that has this fault by itself. The finding is then that scene's, in all its words.
  Location home;
  /// In an engine's scene: what stands for `clip` and `cause_path` in fingerprints and baselines, since those
  /// change as instances come and go. Else empty.
  std::string lasting_clip;
  std::string lasting_path;
  Fixable fixable = Fixable::no;
  /// In a scene, what the animator selects to change it. Findings that share one are told together.
  std::string control;
  std::string control_path;

  /// The name of its skin or scene, if any.
  [[nodiscard]] const std::string& variant() const { return skin.empty() ? scene : skin; }
  /// Puts a detail in its place. One with no text is left out.
  void add(Detail::Kind detail, std::string text);
  /// The headline and all details, as one sentence.
  [[nodiscard]] std::string message() const;
  /// `fix` and the others, in a row.
  [[nodiscard]] std::string all_fixes() const;
};

/// "the scale of Body", "the deformer landing", "the shape key Squash".
std::string cause_text(const Finding& finding);

/// How far a finding's value is from sound: a ratio of 1/2 is as bad as one of 2.
double magnitude(std::string_view unit, double value);
inline double magnitude(const Finding& finding) { return magnitude(finding.unit, finding.value); }

/// Sorts the gravest first, and of those the one that moves the picture most.
std::pair<int, double> rank_of(const Finding& finding);

/// Adds a frame, which is no earlier than those before it.
void add_frame(std::vector<FrameRange>& ranges, int frame);
/// Sorts ranges, and joins those that touch.
void merge_frames(std::vector<FrameRange>& ranges);

/// A note is neither repaired, nor held against a repair.
inline bool is_fault(const Finding& finding) { return finding.severity != Severity::note; }

}  // namespace riglint
