#include "formats/unity/nesting.hpp"

#include <algorithm>

#include "support/capacity.hpp"

namespace riglint::unity {

/// What a file holds by itself.
struct Nesting::Summary {
  explicit Summary(const Asset& asset) {
    for (const ObjectText& object : asset.objects()) {
      if (object.is_stripped) continue;
      if (is_transform(object.class_id)) ++transforms;
      has_players |= is_player(object.class_id);
      if (const Reference source = source_of(object)) {
        ++instances_by_guid[source.guid];
        has_players |= assigns_clips(object);
      }
    }
  }

  double transforms = 0;
  bool has_players = false;
  std::map<std::string, double> instances_by_guid;
};

Nesting::Nesting(Project& project, const Asset& own) : project_(project) {
  add(project.own_path(), Summary(own));
}

void Nesting::add(const Path& path, const Summary& summary) {
  waiting_.push_back(path);
  capacity::require(static_cast<double>(waiting_.size()), capacity::nested_files, "its prefabs");
  Total total{.objects = summary.transforms, .has_players = summary.has_players};
  for (const auto& [guid, count] : summary.instances_by_guid) {
    const Path* source = project_.find(guid, "a prefab or model");
    if (source == nullptr || !visit(*source)) continue;
    total.sources[guid] = source;
    total.objects += count * std::max(of(*source).objects, 1.0);
    total.has_players |= of(*source).has_players;
  }
  if (is_prefab_file(path) && total.objects > capacity::nodes.most) {
    capacity::require(total.objects, capacity::nodes,
                      fmt::format("\"{}\" with its nested prefabs", project_.name_of(path)));
  }
  totals_[path] = std::move(total);
  waiting_.pop_back();
}

bool Nesting::visit(const Path& path) {
  if (totals_.contains(path)) return true;
  if (const auto again = std::ranges::find(waiting_, path); again != waiting_.end()) {
    std::string cycle;
    for (auto each = again; each != waiting_.end(); ++each) cycle += project_.name_of(*each) + " → ";
    project_.notice(
        fmt::format("a cycle of prefabs is cut at its last step: {}{}", cycle, project_.name_of(path)));
    return false;
  }
  if (!is_prefab_file(path)) return totals_.emplace(path, Total{}).second;
  const Summary* summary = nullptr;
  project_.attempt(path, "its instances are left out", [&] {
    summary =
        &project_.shared<Summary>(path, [&] { return Summary(Asset(read_text(project_.files(), path))); });
  });
  if (summary != nullptr) add(path, *summary);
  return summary != nullptr;
}

}  // namespace riglint::unity
