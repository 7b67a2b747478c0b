// What every finding says in the same way: its clip, its cause, and the words for frames and scales.
#pragma once

#include <string>
#include <string_view>

#include "checks/finding.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

class Excerpt;

/// A finding with its clip, cause and node filled in.
Finding new_finding(const ClipRun& run, std::string_view kind, ScaleSource cause, NodeId node);

/// Makes this the place to edit.
void point_at(Finding& finding, const Place& place);

/// The figure that is its subject. Null where the clip scales no such figure.
const ScaledFigure* subject_figure(const ClipRun& run, const Finding& finding);

/// For a finding that was made on an excerpt's run.
void number_as_in_scene(Finding& finding, const Excerpt& excerpt);

/// Why a check is skipped in a file with no mesh, and what to do about it.
std::string for_want_of_a_mesh(const Rig& rig, std::string_view reason);

/// The rest pose has no frame to tell.
void add_frame_detail(Finding& finding, int frame);

/// " at frame 12", or nothing in the rest pose.
std::string at_frame(const ClipRun& run, int frame);

/// "(1.24, 0.65, 1.24)", with two numbers for a 2D rig.
std::string vector_text(const Rig& rig, const Vec3& v);

}  // namespace riglint
