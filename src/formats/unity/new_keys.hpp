// A repair gives Bezier curves, axis by axis. Unity keeps one list of keys for all three axes, with slopes.
// This turns the one into the other, and leaves each number that is still right as it was written.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "formats/unity/clip_file.hpp"

namespace riglint::unity {

/// One list of keys for each axis, all at the same times.
using KeyTable = std::vector<std::vector<Key>>;

/// The keys that play as `tracks` do, of which a later one overrides an earlier. An axis that none of them
/// keys stays at `rest`. `old` is what the file has, and may be empty.
KeyTable keys_for(std::span<const Track* const> tracks, const Vec3& rest, const KeyTable& old);

/// Less the keys that lie on the curve through their neighbours, unless `old` has a key at that time.
KeyTable without_idle_keys(const KeyTable& table, std::span<const Key> old);

/// As far as Unity's 32 bits can tell.
bool is_same_number(double a, double b);
bool is_same_key(const Key& a, const Key& b);

/// Null where there is none.
const Key* key_at(std::span<const Key> keys, double time_s);

}  // namespace riglint::unity
