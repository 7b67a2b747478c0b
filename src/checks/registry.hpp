// The one list of checks. Help, selection, the configuration and the reports all walk it, so a new check
// needs only a line there.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "checks/check.hpp"

namespace riglint {

/// Those of one group stand together.
std::span<const Check* const> all_checks();

/// Null for an unknown id.
const Check* find_check(std::string_view id);

/// The check whose limits say how far an `Anchor` may move, which pictures draw.
const Check& contact_check();
/// The one for which a scene must be played beside its export.
const Check& viewport_check();

/// For a check or kind that another release reported, a kind with every default.
const FindingKind& kind_of(const Finding& finding);

/// The curves of all checks, in the order in which reports give them: those drawn under findings come first.
std::vector<std::pair<const Check*, const CheckCurve*>> all_curves();

/// A curve's keys in `Curves`: its name, or one for each view.
std::vector<std::string> keys_of(const CheckCurve& curve);

/// The checks that an id, a group's name or "all" stands for. Empty for another word.
std::vector<const Check*> checks_named(std::string_view name);

/// `no check "sheer"; did you mean "shear"?`
std::string unknown_check_message(std::string_view name);

}  // namespace riglint
