// Each check has its own defaults. This table holds those that differ by where a rig came from.
#include "checks/default_limits.hpp"

#include <array>

#include "rig/scale.hpp"

namespace riglint {
namespace {

struct LimitByOrigin {
  FileFormat format;
  std::string_view check;
  std::string_view limit;
  double value;
};

/// Spine's animators see their skew in the editor and keep much of it, and often scale a whole selection of
/// bones. docs/spine.md gives what these limits flag on public rigs.
constexpr auto limits_by_origin = std::to_array<LimitByOrigin>({
    {FileFormat::spine, "shear", "warn", 10},
    {FileFormat::spine, "shear", "error", 30},
    {FileFormat::spine, "shear", "min_share", 0.01},
    {FileFormat::spine, "shear", "pop_scale", popping_share},
    {FileFormat::spine, "shear", "foreshortening", 0.6},
    {FileFormat::spine, "shear", "weighted_error", 0},
    {FileFormat::spine, "area-drift", "double_scale", 0.05},
    {FileFormat::spine, "area-drift", "double_scale_match", 0.5},
    {FileFormat::spine, "area-drift", "double_scale_error", 0},
    {FileFormat::spine, "anchor-displacement", "inferred_share", 0.5},
});

}  // namespace

double default_limit(const Check& check, const Limit& limit, const Origin& origin) {
  for (const LimitByOrigin& row : limits_by_origin) {
    if (row.format == origin.format && row.check == check.id && row.limit == limit.name) return row.value;
  }
  return limit.default_value;
}

}  // namespace riglint
