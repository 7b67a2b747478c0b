// The manual's tables of limits are written from the checks. UPDATE_SNAPSHOTS=1 writes the page again.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include "checks/registry.hpp"
#include "formats/spine/origin.hpp"
#include "lint/selection.hpp"

namespace riglint {
namespace {

constexpr const char* page_path = "docs/limits.md";
constexpr const char* page_head = R"(# The checks' limits

<!-- Generated from the checks by: UPDATE_SNAPSHOTS=1 build/riglint_tests -tc='*tables of limits*' -->

Set any of these in [`riglint.toml`](configuration.md), under the check's id:

```toml
[checks.shear]
warn = 3
```

A share is a fraction of the whole: 0.02 is 2%. Some defaults differ [for Spine](spine.md#defaults).
)";

std::string table_of(const Check& check) {
  std::string table =
      fmt::format("\n## {}\n\n{}\n\n| Limit | Default | Meaning |\n|---|---|---|\n", check.id, check.summary);
  for (const Limit& limit : check.limits) {
    const double in_spine =
        activate(check, {{.documents = {{.origin = spine_origin}}}}, {}).limits.at(limit.name);
    table += fmt::format("| `{}` | {}{} | {} |\n", limit.name, limit.default_value,
                         in_spine == limit.default_value ? "" : fmt::format("; Spine {}", in_spine),
                         limit.meaning);
  }
  return table;
}

TEST_CASE("the manual's tables of limits are those of the checks") {
  std::string page = page_head;
  for (const Check* check : all_checks()) page += table_of(*check);
  if (std::getenv("UPDATE_SNAPSHOTS") != nullptr) std::ofstream(page_path) << page;
  std::ostringstream stored;
  stored << std::ifstream(page_path).rdbuf();
  CHECK(stored.str() == page);
}

}  // namespace
}  // namespace riglint
