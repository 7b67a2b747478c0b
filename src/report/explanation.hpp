// `riglint explain` is written from the checks' own tables and recipes, so it cannot fall behind them. What
// to do comes first, and the rules of measuring after it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "checks/by_hand/recipe.hpp"
#include "checks/check.hpp"
#include "rig/origin.hpp"

namespace riglint {

struct ExplainOptions {
  std::size_t width = 0;
  std::span<const Origin> origins;    // those with defaults of their own
  const by_hand::App* app = nullptr;  // only the fix, and only in this program
};

/// One line for each check.
std::string check_list_text(const ExplainOptions& options);

/// Why a check matters, how to mend it, what it measures, its kinds and its limits. With a `kind`, only the
/// steps that answer it.
std::string explanation_text(const Check& check, std::string_view kind, const ExplainOptions& options);

std::string rebake_text(const ExplainOptions& options);

}  // namespace riglint
