// A project's clip files and tables are set up for a file's usual scene. Another scene may hold other
// figures, and is still checked: it goes without what does not fit it.
#pragma once

#include "formats/load.hpp"
#include "project/prepare.hpp"

namespace riglint {

/// As `prepare_rig`, for any skin or scene. Throws `InputError`.
PreparedRig prepare_variant(const Target& target, const LintOptions& options, const RigLoader& load,
                            const ReadOptions& read);

}  // namespace riglint
