#pragma once

#include "compare/diff_run.hpp"
#include "report/html/recording_json.hpp"

namespace riglint {

/// As diff_main.js reads it, but for the images.
Json diff_page_data(const DiffRun& run, PageImages& images);

/// A finding of one version, and where its clip is among the page's, to be played over the other version.
Json compared_finding_json(const Finding& finding, std::string_view status, const RigDifference& difference,
                           bool is_of_old_version);

}  // namespace riglint
