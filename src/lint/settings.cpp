#include "lint/settings.hpp"

#include <charconv>

#include "simulate/code_squash.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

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

SquashSetting parse_squash(std::string_view text) {
  const std::size_t sign = text.rfind('=');
  SquashSetting squash{valid_utf8(text.substr(0, sign)), default_squash_amount};
  if (sign == std::string_view::npos) return squash;
  const std::string_view amount = text.substr(sign + 1);
  const auto [end, error] = std::from_chars(amount.data(), amount.data() + amount.size(), squash.amount);
  if (error != std::errc() || end != amount.data() + amount.size() || !is_squash_amount(squash.amount)) {
    fail(ErrorCode::usage, "the amount \"{}\" is not {}", amount, squash_amount_rule);
  }
  return squash;
}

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
  replace_if_set(squashes, later.squashes);
  append(loops, later.loops);
  append(one_shots, later.one_shots);
  append(clips_from, later.clips_from);
}

Roles RigSettings::roles() const {
  const Roles defaults;
  return {scenery.value_or(defaults.scenery), sockets.value_or(defaults.sockets)};
}

}  // namespace riglint
