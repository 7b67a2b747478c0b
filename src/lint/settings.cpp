#include "lint/settings.hpp"

namespace riglint {
namespace {

void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

template <typename Value>
void replace_if_set(std::optional<Value>& value, const std::optional<Value>& later) {
  if (later) value = later;
}

}  // namespace

void RigSettings::overlay(const RigSettings& later) {
  // A fresh selection starts over.
  if (later.select) {
    select = later.select;
    extend_select.clear();
    ignore.clear();
  }
  for (const std::string& name : later.extend_select) std::erase(ignore, name);
  append(extend_select, later.extend_select);
  append(ignore, later.ignore);
  for (const auto& [id, settings] : later.checks) {
    for (const auto& [name, value] : settings.limits) checks[id].limits[name] = value;
    replace_if_set(checks[id].severity, settings.severity);
  }
  replace_if_set(engine, later.engine);
  replace_if_set(fps, later.fps);
  replace_if_set(skin, later.skin);
  replace_if_set(floor_height, later.floor_height);
  replace_if_set(up, later.up);
  replace_if_set(scenery, later.scenery);
  replace_if_set(sockets, later.sockets);
  replace_if_set(severity_by, later.severity_by);
  append(loops, later.loops);
  append(one_shots, later.one_shots);
  append(clips_from, later.clips_from);
}

Roles RigSettings::roles() const {
  const Roles defaults;
  return {scenery.value_or(defaults.scenery), sockets.value_or(defaults.sockets)};
}

}  // namespace riglint
