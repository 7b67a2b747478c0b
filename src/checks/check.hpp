#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"

namespace riglint {

class ClipRun;
class Frame;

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
};

/// All there is to a check. Help, `explain`, the configuration and the reports' rule lists come from this.
struct Check {
  std::string_view id;
  std::string_view summary;  // one line
  std::string_view what;
  std::string_view why;
  std::string_view fix;
  std::span<const Limit> limits;
  bool is_advice = false;  // runs only when selected
  bool checks_rest_pose = false;
  std::unique_ptr<ClipCheck> (*start)(ClipRun& run, const Limits& limits);
};

/// For `Check::start`.
template <typename Worker>
std::unique_ptr<ClipCheck> start_check(ClipRun& run, const Limits& limits) {
  return std::make_unique<Worker>(run, limits);
}

}  // namespace riglint
